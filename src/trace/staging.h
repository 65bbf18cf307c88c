#pragma once

// How a block passes tiles through shared memory with asynchronous copies.

#include <unordered_map>
#include <vector>

#include "sim/observer.h"

namespace dim3viz {

/// A warp's *step* is all that it reads of the copied data between two waits. Tile `i` is what the
/// warps first read in their step `i`.
struct Staging {
  static constexpr unsigned most_tiles = 64;

  struct Tile {
    std::uint64_t bytes = 0;
    std::uint64_t place = ~std::uint64_t{0};  ///< The lowest one. Tiles of one stage share it.
    unsigned issued_after = 0;                ///< The steps that are over before its copy starts.
    unsigned awaited_before = ~0U;            ///< The first step that waits for its copy.
  };

  std::vector<Tile> tiles;
  std::uint32_t producers = 0, consumers = 0;  ///< A bit for each warp.
  unsigned copy_line = 0, use_line = 0;
  bool in_bulk = false;
  bool has_more = false;  ///< Than `most_tiles`.
};

class StagingFollower {
 public:
  void accessed(const sim::Access& access, Staging& staging);

  /// These warps have waited for something.
  void pause(std::uint32_t warps);

  /// The warp that started this copy has waited for it.
  void awaited(const sim::Access& store);

 private:
  /// Up to 16 bytes that were copied.
  struct Piece {
    unsigned bytes = 0, issued_after = 0, awaited_before = ~0U;
    unsigned free_after = 0;  ///< The steps up to the last one that read it.
  };

  void copy(const sim::Access& store, Staging& staging);
  void use(const sim::Access& load, Staging& staging);

  std::unordered_map<std::uint64_t, Piece> pieces_;
  std::array<unsigned, 32> steps_{};  ///< That each warp has begun.
  std::uint32_t in_step_ = 0;
};

}  // namespace dim3viz
