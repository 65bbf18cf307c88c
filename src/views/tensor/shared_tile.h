#pragma once

// Where a tile's pieces lie in shared memory, and which of them are asked for at once.

#include "views/tensor/tensor_view.h"

namespace dim3viz {

struct SharedTile {
  struct Piece {
    std::uint64_t address = 0;
    std::optional<glm::uvec2> place;  ///< Its column and row, if it was copied from a matrix.
    bool asked = false;
  };

  unsigned unit = 16;  ///< The bytes of a piece.
  std::vector<Piece> pieces;

  // Of a kernel's.
  const sim::Access* request = nullptr;
  std::string source;

  /// The turns that the banks take over the pieces that are asked for, or 0 if none is.
  unsigned ways() const;
};

unsigned row_bytes_of(const TensorSettings& settings);

/// Eight rows, of which `ldmatrix` reads one column.
SharedTile tile_with(TileLayout layout, const TensorSettings& settings);

/// For a kernel, the part of shared memory around its worst request. Nothing if it makes none.
std::optional<SharedTile> shared_tile_of(const TensorCase& shown);

}  // namespace dim3viz
