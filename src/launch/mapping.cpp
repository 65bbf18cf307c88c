#include "launch/mapping.h"

#include <algorithm>

namespace dim3viz {

Assignment::Assignment(const Launch& launch, const Data& data)
    : mapping(data.mapping), grid(launch.grid), block(launch.block), places(launch.block) {
  const glm::bvec3 used = greaterThan(data.size, Size3(1));
  const Tiling& tiling = data.tiling;
  if (mapping == Mapping::adjacent || mapping == Mapping::strided || mapping == Mapping::tiles)
    each = mix(Dim3(1), tiling.per_thread, used);
  if (mapping == Mapping::halo) {
    halo = mix(Dim3(0), Dim3(tiling.halo), used);
    places = block - glm::min(block, 2U * halo);
  }
  if (mapping == Mapping::tiles) {
    // No block has more warps. Leaving an illegal one's out keeps the places within 32 bits.
    const unsigned warps = std::min(launch.warps_per_block(), 1U << 20U);
    unsigned across = std::max(1U, used.y ? std::min(tiling.warps_across, warps) : warps);
    while (warps % across != 0) --across;
    lanes.x = used.y ? tiling.lanes_across : warp_size;
    lanes.y = warp_size / lanes.x;
    places = {across * lanes.x, warps / across * lanes.y, 1};
  }
}

Size3 Assignment::reach() const {
  Size3 span{0};
  for (int a = 0; a < 3; ++a)
    span[a] = static_cast<std::uint64_t>(std::min<Count>(Count{grid[a]} * tile()[a], ~0ULL));
  return span;
}

Dim3 Assignment::tiled_place(unsigned id) const {
  const unsigned warp = id / warp_size, lane = id % warp_size, across = places.x / lanes.x;
  return {warp % across * lanes.x + lane % lanes.x, warp / across * lanes.y + lane / lanes.x, 0};
}

std::optional<Size3> Assignment::offset_of(Dim3 thread) const {
  // Before the halo's end, the subtraction wraps to a place that is too large.
  const Dim3 place =
      mapping == Mapping::tiles ? tiled_place(linear<unsigned>(thread, block)) : thread - halo;
  if (!all(lessThan(place, places))) return std::nullopt;
  return Size3(place) * place_step();
}

std::optional<Size3> Assignment::first_element(const Thread& thread) const {
  const auto offset = offset_of(thread.thread);
  return offset ? std::optional(Size3(thread.block) * tile() + *offset) : std::nullopt;
}

}  // namespace dim3viz
