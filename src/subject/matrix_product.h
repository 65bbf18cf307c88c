#pragma once

// Whether a launch multiplies two matrices, told from what its followed block computed.

#include <array>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "launch/dim3.h"

namespace dim3viz {

struct KernelPass;
struct PassRecord;

struct MatrixProduct {
  /// Columns and rows of a matrix.
  struct Rectangle {
    Size3 first{0}, count{1};
  };
  using Patch = std::vector<Rectangle>;

  struct Matrix {
    unsigned array = 0;
    Size3 size{1};            ///< As the kernel uses it, which a flat buffer does not tell.
    bool transposed = false;  ///< It is stored column by column.
    Patch touched;            ///< By the followed block.
  };

  /// Where a tile went in shared memory.
  struct Copy {
    unsigned array = 0;
    std::uint64_t first = 0, last = 0;
    std::uint64_t width = 0;  ///< From one of its rows to the next, or 0 if that is not clear.
  };

  /// What the block copies from a factor between two barriers, or else reads from it in one moment.
  struct Tile {
    std::size_t moment = 0;
    Patch patch;
    std::optional<Copy> copy;
  };

  std::array<Matrix, 3> matrices;          ///< A, B and C of C = A B.
  std::array<std::vector<Tile>, 2> tiles;  ///< Of A and B, in the order of their moments.
};

/// It is one if elements of a buffer come from their row of a second and their column of a third.
/// If that may be so, this runs the followed block again to follow its values.
std::optional<MatrixProduct> find_product(const KernelPass& pass, const PassRecord& record,
                                          Progress& progress);

}  // namespace dim3viz
