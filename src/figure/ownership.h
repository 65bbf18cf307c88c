#pragma once

#include "launch/mapping.h"

namespace dim3viz {

/// Which thread of a launch takes each voxel: by arithmetic, or from a census of typed indices.
struct Ownership {
  Assignment assignment;
  Dim3 size{1};
  Dim3 tile{1};  ///< The assignment's, as far as it matters to a volume.
  /// The census's, where the shader runs. Without them, nothing is known of typed indices.
  const std::uint32_t* takers = nullptr;

  HOST_DEVICE bool typed() const { return assignment.mapping == Mapping::typed; }
  HOST_DEVICE bool known() const { return !typed() || takers != nullptr; }

  HOST_DEVICE Assignment::Taker taker(Dim3 voxel) const {
    if (!typed()) return assignment.taker(voxel);
    const std::uint32_t id = tabled_id(voxel);
    if (id == nobody) return {};
    return {{unravel(id / threads(), assignment.grid), unravel(id % threads(), assignment.block)},
            true};
  }

  /// The linear id of the voxel's block, or a negative number. It is quicker than `taker`.
  HOST_DEVICE double block_id(Dim3 voxel) const {
    if (typed()) {
      const std::uint32_t id = tabled_id(voxel), block = id / threads();
      return id == nobody ? -1.0 : block;
    }
    const Dim3 grid = assignment.grid;
    Dim3 block = voxel / tile;
    if (assignment.mapping == Mapping::grid_stride) block %= grid;
    return all(lessThan(block, grid)) ? static_cast<double>(linear<std::uint64_t>(block, grid))
                                      : -1;
  }

 private:
  static constexpr std::uint32_t nobody = UINT32_MAX;

  HOST_DEVICE unsigned threads() const {
    return assignment.block.x * assignment.block.y * assignment.block.z;
  }

  HOST_DEVICE std::uint32_t tabled_id(Dim3 voxel) const {
    return takers != nullptr && all(lessThan(voxel, size)) ? takers[linear<unsigned>(voxel, size)]
                                                           : nobody;
  }

  HOST_DEVICE static Dim3 unravel(unsigned id, Dim3 shape) {
    return {id % shape.x, id / shape.x % shape.y, id / shape.x / shape.y};
  }
};

}  // namespace dim3viz
