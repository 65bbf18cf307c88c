#include "sim/bulk_copy.h"

#include <fmt/format.h>

#include "sim/addressing.h"
#include "sim/atomics.h"
#include "sim/readings.h"

namespace dim3viz::sim {
namespace {

/// No warp issues a chunk. But after 64 MiB each counts as an instruction, so that an endless loop
/// of copies ends.
void charge_for_chunk(Block& block) {
  constexpr std::uint64_t free_chunks = 1U << 22U;
  if (++block.copied_chunks > free_chunks) ++block.instructions;
}

}  // namespace

void BulkCopy::aim(std::uint64_t barrier, std::uint32_t ranks) {
  const auto at = [&](std::uint64_t address) {
    return MBarrier(warp_, generic_address(Space::shared, address), lane_);
  };
  if (ranks == 0) targets_.emplace_back(nowhere, at(barrier));
  if (ranks >> warp_.block.cluster.size != 0) {
    warp_.block.stop(
        Code::out_of_bounds, warp_.site(lane_),
        fmt::format("copies to the blocks of the mask {:#x}, but its cluster has only {}.", ranks,
                    warp_.block.cluster.size),
        "Set one bit of the mask for the rank of each block that gets the copy.");
  }
  for (const unsigned rank : Lanes{ranks})
    targets_.emplace_back(rank, at(in_block_of(warp_, static_cast<std::uint32_t>(barrier), rank)));
}

bool BulkCopy::read(Space space, std::uint64_t address, std::span<std::byte> into) {
  addresses_.set(lane_, address);
  Request request(warp_,
                  {Access::load, Access::bulk_copy, space, static_cast<unsigned>(into.size())},
                  addresses_, bit(lane_));
  if (request.lanes() == 0) return false;
  std::memcpy(into.data(), request[lane_], into.size());
  request.finish(0);
  if (space == Space::shared && targets_.empty()) reading_.loads.push_back(request.access());
  return true;
}

std::optional<Access> BulkCopy::write(Space space, std::uint64_t address,
                                      std::span<const std::byte> bytes) {
  addresses_.set(lane_, address);
  Request request(warp_,
                  {Access::store, Access::bulk_copy, space, static_cast<unsigned>(bytes.size())},
                  addresses_, bit(lane_));
  if (request.lanes() == 0) return std::nullopt;
  request.finish(overwrite(request[lane_], bytes.data(), bytes.size()) ? bit(lane_) : 0);
  charge_for_chunk(warp_.block);
  return request.access();
}

bool BulkCopy::read_global(std::uint64_t address, Chunk& chunk, unsigned bytes, unsigned element) {
  const unsigned each = bytes == chunk_bytes ? bytes : element;
  for (unsigned done = 0; done < bytes; done += each) {
    if (!read(Space::global, address + done, std::span(chunk).subspan(done, each))) return false;
  }
  return true;
}

bool BulkCopy::write_global(std::uint64_t address, const Chunk& chunk) {
  const auto store = write(Space::global, address, chunk);
  if (store && store->lanes != 0) reading_.stores.push_back(*store);
  return store.has_value();
}

bool BulkCopy::reduce_global(std::uint64_t address, const Chunk& chunk, const Step& step) {
  const unsigned size = step.type.size;
  warp_.block.interact();
  for (unsigned done = 0; done < chunk_bytes; done += size) {
    addresses_.set(lane_, address + done);
    Request request(warp_,
                    {Access::atomic, Access::bulk_copy, Space::global, size, size, Access::strong},
                    addresses_, bit(lane_));
    if (request.lanes() == 0) return false;
    std::uint64_t old = 0, value = 0;
    std::memcpy(&old, request[lane_], size);
    std::memcpy(&value, &chunk[done], size);
    const std::uint64_t result = combine(step, old, value, 0, step.flush);
    request.finish(overwrite(request[lane_], &result, size) ? bit(lane_) : 0);
  }
  charge_for_chunk(warp_.block);
  return true;
}

bool BulkCopy::read_shared(std::uint64_t address, Chunk& chunk) {
  const auto own =
      in_block_of(warp_, static_cast<std::uint32_t>(address), warp_.block.cluster.rank);
  return read(Space::shared, own, chunk);
}

bool BulkCopy::write_shared(std::uint64_t address, std::span<const std::byte> bytes) {
  return std::ranges::all_of(targets_, [&](const auto& target) {
    const auto own = static_cast<std::uint32_t>(address);
    const auto store =
        write(Space::shared, target.first == nowhere ? own : in_block_of(warp_, own, target.first),
              bytes);
    if (store) target.second.keep(*store);
    return store.has_value();
  });
}

void BulkCopy::finish(std::uint64_t bytes) {
  for (auto& [rank, barrier] : targets_) {
    barrier.state().bytes -= static_cast<std::int64_t>(bytes);
    barrier.arrive(bit(lane_), 0);
  }
  if (!targets_.empty()) return;
  reading_.lane = lane_;
  start_reading(warp_, copies_of(warp_).bulk_stores, std::move(reading_));
}

std::uint64_t for_each_chunk(
    const TensorMap& map, const std::array<std::int64_t, TensorMap::most_axes>& corner,
    const std::function<bool(std::uint64_t, std::uint64_t, unsigned)>& move) {
  const std::int64_t element = map.type().size, row_bytes = map.box[0] * element;
  const std::uint64_t pitch = map.swizzle != 0 ? map.span() : row_bytes;
  const auto count_along = [&](unsigned axis) {
    return ceil_div<unsigned>(map.box[axis], map.steps[axis]);
  };
  std::uint64_t rows = 1;
  for (unsigned axis = 1; axis < map.axes; ++axis) rows *= count_along(axis);
  for (std::uint64_t row = 0; row < rows; ++row) {
    std::uint64_t start = map.address, rest = row;
    bool inside = true;
    for (unsigned axis = 1; axis < map.axes; rest /= count_along(axis++)) {
      const std::uint64_t index = corner[axis] + rest % count_along(axis) * map.steps[axis];
      inside &= index < map.sizes[axis];
      start += index * map.strides[axis - 1];
    }
    for (std::int64_t done = 0; done < row_bytes; done += chunk_bytes) {
      const std::int64_t at = corner[0] * element + done,
                         left = static_cast<std::int64_t>(map.sizes[0]) * element - at;
      const auto bytes = static_cast<unsigned>(
          inside && at >= 0 ? std::clamp<std::int64_t>(left, 0, chunk_bytes) : 0);
      if (!move(row * pitch + done, start + at, bytes)) return rows * row_bytes;
    }
  }
  return rows * row_bytes;
}

}  // namespace dim3viz::sim
