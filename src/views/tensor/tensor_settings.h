#pragma once

#include "scene/scene.h"

namespace dim3viz {

enum class TensorTopic : std::uint8_t { fragments, ldmatrix, swizzle, tiles, order, pipeline };

/// How a tile's rows are put into shared memory.
enum class TileLayout : std::uint8_t { plain, padded, xored, tma32, tma64, tma128 };

/// The part of a scene that only the tensor view reads.
struct TensorSettings {
  TensorTopic topic = TensorTopic::fragments;
  bool from_sliders = false;  ///< Even if the scene has a kernel.
  unsigned line = 0;          ///< Of the kernel's instruction; 0 leaves the choice to the view.

  std::size_t instruction = 0;  ///< Among `usual_products`.
  unsigned lane = 5;            ///< For `wgmma`, a thread of the warpgroup.

  std::size_t matrices = 2;  ///< The power of two.
  bool transposed = false;

  TileLayout layout = TileLayout::plain;
  std::size_t row_size = 2;  ///< A row has 32 bytes, times this power of two.
  unsigned chunk = 0;        ///< That is read of each row.

  unsigned warps_down = 4, warps_across = 2, thread_rows = 4, thread_columns = 4;
  unsigned side = 8, group = 1, wave = 16;                     ///< In blocks.
  unsigned stages = 2, copy_cycles = 600, maths_cycles = 250;  ///< For each tile.

  bool operator==(const TensorSettings&) const = default;
};

inline const TensorSettings& tensor_of(const Scene& scene) {
  return scene.own.of<TensorSettings>();
}

inline bool shows_tensors_of_kernel(const Scene& scene) {
  return has_kernel(scene) && !tensor_of(scene).from_sliders;
}

}  // namespace dim3viz
