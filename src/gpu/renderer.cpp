#include "gpu/renderer.h"

#include <algorithm>

#include "launch/census.h"

namespace dim3viz {

Renderer::Renderer(const Device& device, std::optional<std::size_t> volume_room)
    : volume_room_(volume_room) {
  use_device(device);
  check_cuda(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), "cudaStreamCreate");
}

void Renderer::load(const Frame& frame) {
  frame_ = &frame;
  const auto bytes = frame.tables.bytes();
  if (bytes.size() > capacity_) {
    tables_ = allocate(2 * bytes.size());
    capacity_ = 2 * bytes.size();
  }
  check_cuda(
      cudaMemcpyAsync(tables_.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream()),
      "cudaMemcpyAsync");
}

std::size_t Renderer::room() const {
  if (volume_room_) return *volume_room_;
  std::size_t free = 0, total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  // An array is padded, and the upload, the leaps and the picture need some too.
  constexpr std::size_t others = std::size_t{192} << 20U;
  return std::max(free / 10 * 9, others + (others >> 4U)) - others;
}

VolumeTexture& Renderer::texture_of(const std::shared_ptr<const Voxels>& voxels) {
  const auto found = std::ranges::find(volumes_, voxels.get(), &VolumeTexture::source);
  if (found != volumes_.end()) return *found;
  finish();  // Earlier passes may still be reading the old ones.
  volumes_.remove_if([&](const VolumeTexture& old) { return frame_ == nullptr || !shows(old); });
  return volumes_.emplace_back(voxels, room(), stream());
}

void Renderer::refresh(const std::shared_ptr<const Voxels>& voxels, const DeviceVoxels& from) {
  texture_of(voxels).refresh(from, stream());
  finish();
}

DeviceResources Renderer::resources(const Pass& pass) {
  DeviceResources found;
  if (pass.voxels) found = texture_of(pass.voxels).resources(pass.sight, stream());
  if (pass.census) found.takers = takers_of(pass.census);
  found.tables = static_cast<const std::byte*>(tables_.get());
  return found;
}

const std::uint32_t* Renderer::takers_of(const std::shared_ptr<const Census>& census) {
  auto found = std::ranges::find(takers_, census, &Takers::first);
  if (found == takers_.end()) {
    finish();
    takers_.remove_if([&](const Takers& old) {
      return std::ranges::count(frame_->passes, old.first, &Pass::census) == 0;
    });
    const auto bytes = std::as_bytes(census->takers());
    found = takers_.emplace(takers_.end(), census, allocate(bytes.size()));
    check_cuda(cudaMemcpyAsync(found->second.get(), bytes.data(), bytes.size(),
                               cudaMemcpyHostToDevice, stream()),
               "cudaMemcpyAsync");
  }
  return static_cast<const std::uint32_t*>(found->second.get());
}

bool Renderer::shows(const VolumeTexture& volume) const {
  return std::ranges::any_of(frame_->passes,
                             [&](const Pass& p) { return p.voxels.get() == volume.source(); });
}

void Renderer::mark_time() {
  if (events_used_ == events_.size()) {
    Event event;
    check_cuda(cudaEventCreate(event.out()), "cudaEventCreate");
    events_.push_back(std::move(event));
  }
  check_cuda(cudaEventRecord(events_[events_used_++].get(), stream()), "cudaEventRecord");
}

void Renderer::draw(const Region& rows, SurfaceTarget target) {
  events_used_ = 0;
  check_cuda(launch_fill(frame_->background, rows, target, stream()), "launching a kernel");
  for (const Pass& pass : frame_->passes) {
    const Region region = pass.region.within(rows);
    if (region.empty()) continue;
    const DeviceResources read = resources(pass);
    if (pass.voxels) mark_time();
    check_cuda(launch_pass(pass, region, read, target, stream()), "launching a kernel");
    if (pass.voxels) mark_time();
  }
}

double Renderer::volume_milliseconds() const {
  double sum = 0;
  for (std::size_t i = 0; i + 1 < events_used_; i += 2) {
    float elapsed = 0;
    check_cuda(cudaEventElapsedTime(&elapsed, events_[i].get(), events_[i + 1].get()),
               "cudaEventElapsedTime");
    sum += elapsed;
  }
  return sum;
}

std::string Renderer::notice() const {
  for (const VolumeTexture& volume : volumes_) {
    if (std::string said = volume.notice(); !said.empty()) return said;
  }
  return {};
}

void Renderer::finish() { check_cuda(cudaStreamSynchronize(stream()), "drawing"); }

}  // namespace dim3viz
