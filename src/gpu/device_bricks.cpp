#include "gpu/device_bricks.h"

#include <algorithm>
#include <span>

namespace dim3viz {

DeviceBricks::DeviceBricks(const Bricks& bricks, cudaStream_t stream) : grid_(bricks.grid()) {
  constexpr std::size_t kept = 6;  // An orbit needs four.
  const auto bytes = std::as_bytes(std::span(bricks.peaks()));
  peaks_ = allocate(bytes.size());
  check_cuda(
      cudaMemcpyAsync(peaks_.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
      "cudaMemcpyAsync");
  // Allocating one takes longer than filling it.
  while (recent_.size() < kept) recent_.push_back({.cubes = allocate(bricks.peaks().size())});
}

const DeviceBricks::Map& DeviceBricks::clearance(const Sight& sight, cudaStream_t stream) {
  const auto found = std::ranges::find_if(
      recent_, [&](const Map& map) { return map.is_current && map.sight == sight; });
  const bool is_kept = found != recent_.end();
  recent_.splice(recent_.begin(), recent_, is_kept ? found : std::prev(recent_.end()));
  Map& map = recent_.front();
  if (is_kept) return map;

  // These kernels are queued behind any that still reads the oldest map.
  check_cuda(launch_cubes(static_cast<const std::uint16_t*>(peaks_.get()), grid_.count, sight,
                          static_cast<std::uint8_t*>(map.cubes.get()),
                          static_cast<OccupiedBricks*>(occupied_.get()), stream),
             "launching a kernel");
  OccupiedBricks box{};
  check_cuda(cudaMemcpyAsync(&box, occupied_.get(), sizeof box, cudaMemcpyDeviceToHost, stream),
             "cudaMemcpyAsync");
  check_cuda(cudaStreamSynchronize(stream), "mapping the empty space");
  const glm::ivec3 low(box.low[0], box.low[1], box.low[2]),
      end = glm::ivec3(box.high[0], box.high[1], box.high[2]) + 1;
  map.sight = sight;
  map.grid = grid_;
  map.grid.low = grid_.origin + glm::vec3(min(low, end)) * grid_.pitch;
  map.grid.high = grid_.origin + glm::vec3(end) * grid_.pitch;
  map.is_current = true;
  return map;
}

void DeviceBricks::measure(cudaTextureObject_t texels, float scale, float offset,
                           cudaStream_t stream) {
  check_cuda(
      launch_peaks(texels, grid_, scale, offset, static_cast<std::uint16_t*>(peaks_.get()), stream),
      "launching a kernel");
  for (Map& map : recent_) map.is_current = false;
}

}  // namespace dim3viz
