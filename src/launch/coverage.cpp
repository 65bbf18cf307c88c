#include "launch/coverage.h"

#include <algorithm>
#include <bit>
#include <limits>
#include "launch/census.h"

namespace dim3viz {
namespace {

constexpr unsigned most_threads = 32 * warp_size;

/// The blocks along each axis that lie wholly on the data, and what is left for the next one.
struct Edge {
  Size3 whole{0};
  Size3 rest{0};

  Edge(const Assignment& assignment, Size3 size) {
    const Size3 tile = glm::max(assignment.tile(), Size3(1)), grid(assignment.grid);
    whole = glm::min(size / tile, grid);
    rest = mix(Size3(0), size % tile, lessThan(whole, grid));
  }
};

/// A warp's unused lanes have places in a tile of warps, but no threads.
void remove_unused_lanes(Count& working, Count& covered, const Launch& launch,
                         const Assignment& assignment, const Edge& edge) {
  if (launch.threads_per_block() > most_threads) return;
  const Size3 each(assignment.each);
  for (unsigned lane = 0; lane < launch.unused_lanes(); ++lane) {
    const Size3 offset = Size3(assignment.tiled_place(launch.threads_per_block() + lane)) * each;
    const Size3 last = glm::min(edge.rest - glm::min(edge.rest, offset), each);
    working -= product(edge.whole + glm::min(last, Size3(1)));
    covered -= product(edge.whole * each + last);
  }
}

}  // namespace

SplitWarps::SplitWarps(const Assignment& assignment, Size3 size) {
  const Launch launch{.block = assignment.block};
  if (launch.threads_per_block() > most_threads) return;
  const Edge edge(assignment, size);
  edge_ = edge.whole;
  for (unsigned kind = 1; kind < warps_.size(); ++kind) {
    const glm::bvec3 at_edge(kind & 1U, kind & 2U, kind & 4U);
    const Size3 room = mix(assignment.tile(), edge.rest, at_edge);
    std::uint32_t working = 0, idle = 0;
    for (unsigned id = 0; id < launch.threads_per_block(); ++id) {
      if (const auto offset = assignment.offset_of(unravel(id, launch.block)))
        (all(lessThan(*offset, room)) ? working : idle) |= 1U << (id / warp_size);
    }
    warps_[kind] = working & idle;
    count_ += product(mix(edge.whole, Size3(1), at_edge)) * std::popcount(warps_[kind]);
  }
}

bool SplitWarps::has(Dim3 block, unsigned warp) const {
  if (any(greaterThan(Size3(block), edge_))) return false;
  const Dim3 at_edge(equal(Size3(block), edge_));
  return (warps_[at_edge.x + 2 * at_edge.y + 4 * at_edge.z] >> warp & 1U) != 0;
}

Coverage coverage(const Launch& launch, const Data& data) {
  if (data.mapping == Mapping::typed && data.census) return data.census->coverage();
  if (launch.threads() == 0) return {.uncovered_elements = product(data.size)};

  const Assignment assignment(launch, data);
  const Edge edge(assignment, data.size);
  const Size3 step = assignment.place_step(), places(assignment.places);
  Count working =
      product(edge.whole * places + glm::min((edge.rest + step - Size3(1)) / step, places));
  Count covered = product(
      data.mapping == Mapping::grid_stride ? data.size : glm::min(assignment.reach(), data.size));
  if (data.mapping == Mapping::tiles)
    remove_unused_lanes(working, covered, launch, assignment, edge);
  const Count halo =
      data.mapping == Mapping::halo ? launch.threads() - launch.blocks() * product(places) : 0;
  return {.working_threads = working,
          .idle_threads = launch.threads() - working - halo,
          .halo_threads = halo,
          .uncovered_elements = product(data.size) - covered,
          .split_warps = SplitWarps(assignment, data.size).count()};
}

Dim3 covering_grid(Size3 size, Size3 tile) {
  Dim3 grid{1};
  for (int axis = 0; axis < 3; ++axis) {
    const auto blocks = ceil_div(size[axis], std::max<std::uint64_t>(tile[axis], 1));
    grid[axis] = static_cast<unsigned>(
        std::min<std::uint64_t>(blocks, std::numeric_limits<unsigned>::max()));
  }
  return grid;
}

Dim3 covering_grid(const Data& data, Dim3 block) {
  return covering_grid(data.size, Assignment({.block = block}, data).tile());
}

}  // namespace dim3viz
