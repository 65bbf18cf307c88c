#pragma once

#include <unordered_map>

#include "trace/demand.h"

namespace dim3viz {

/// Measures `Reuse`. To be cheap, it watches only one stretch of the addresses in each group of 64.
class ReuseSampler {
 public:
  /// When something was touched.
  struct Time {
    std::uint32_t block = 0;  ///< From 1, in the grid's order. 0 for never.
    std::uint32_t clock = 0;
  };

  static constexpr unsigned stretch_bytes = 512, group_size = 64;

  /// Whether it watches the first or the last of some bytes.
  static bool watches(std::uint32_t first, std::uint32_t last) {
    return is_watched(first / stretch_bytes) || is_watched(last / stretch_bytes);
  }

  /// At most `stretch_bytes`, from the first to the last.
  void touch(std::uint32_t first, std::uint32_t last, Time now);

  /// Adds what another worker saw in later blocks.
  void append(const ReuseSampler& later);

  Reuse result() const;

 private:
  struct Piece {
    Time first, last;
  };

  static constexpr unsigned pieces_per_stretch = stretch_bytes / Reuse::piece;

  /// Its place in the group varies, so that no stride falls in with it.
  static bool is_watched(std::uint32_t stretch) {
    const std::uint32_t mixed = stretch / group_size * 0x9e3779b1U;
    return mixed * (mixed | 1U) >> 26U == stretch % group_size;
  }

  void extend(Piece& piece, const Piece& later);

  std::unordered_map<std::uint32_t, std::array<Piece, pieces_per_stretch>> stretches_;
  /// By the widths of the distances in blocks and on the clock.
  std::array<std::array<std::uint64_t, 33>, 33> returns_{};
};

}  // namespace dim3viz
