#pragma once

#include "launch/swizzle.h"
#include "sim/mbarriers.h"
#include "sim/tensor_map.h"

namespace dim3viz::sim {

/// One lane's copy by the copy engine (TMA), a chunk at a time. Each of its moves says whether the
/// copy can go on, which it cannot after a fault.
class BulkCopy {
 public:
  using Chunk = std::array<std::byte, chunk_bytes>;

  BulkCopy(Warp& warp, unsigned lane) : warp_(warp), lane_(lane) {}

  /// Has it write to shared memory and tell this barrier, in each of `ranks` if there are any.
  void aim(std::uint64_t barrier, std::uint32_t ranks);

  /// It takes `bytes` of a chunk, which are whole elements of `element` bytes.
  bool read_global(std::uint64_t address, Chunk& chunk, unsigned bytes, unsigned element);
  bool write_global(std::uint64_t address, const Chunk& chunk);

  /// `step` has the operation and the type, as that of an atomic does.
  bool reduce_global(std::uint64_t address, const Chunk& chunk, const Step& step);

  bool read_shared(std::uint64_t address, Chunk& chunk);
  bool write_shared(std::uint64_t address, std::span<const std::byte> bytes);

  /// Tells the barriers of `bytes`, or else joins the lane's group of bulk stores.
  void finish(std::uint64_t bytes);

 private:
  bool read(Space space, std::uint64_t address, std::span<std::byte> into);
  std::optional<Access> write(Space space, std::uint64_t address, std::span<const std::byte> bytes);

  Warp& warp_;
  unsigned lane_;
  Row addresses_;
  std::vector<std::pair<unsigned, MBarrier>> targets_;  ///< With a rank if it is a multicast.
  Copies::Reading reading_;
};

/// Calls `move(place, address, bytes)` for each chunk of the box at `corner`, until that gives
/// false. `place` counts from the box's start in shared memory, before any swizzle. `bytes` of the
/// chunk lie inside the tensor. Returns the size of the box.
std::uint64_t for_each_chunk(
    const TensorMap& map, const std::array<std::int64_t, TensorMap::most_axes>& corner,
    const std::function<bool(std::uint64_t, std::uint64_t, unsigned)>& move);

}  // namespace dim3viz::sim
