#pragma once

#include <vector>

#include "figure/lattice.h"

namespace dim3viz {

/// A panel, block or thread along one axis of the page.
struct Span {
  Address address{};
  double start = 0;  ///< In figure units.
  double end = 0;

  float middle() const { return static_cast<float>((start + end) / 2); }
};

/// Every `step`th child at `depth` near the part of the page from `low` to `high`. All of their
/// parents there are visited, so call it only where those are large on the page.
inline std::vector<Span> visible_spans(const Ruler& ruler, Depth depth, float low, float high,
                                       std::uint64_t step = 1) {
  std::vector<Span> found{Span{}};
  for (std::size_t d = 0; d <= depth; ++d) {
    const Level& level = ruler.levels[d];
    const std::uint64_t stride = d == depth ? step : 1;
    std::vector<Span> children;
    for (Span span : found) {
      const double origin = d == 0 ? 0 : ruler.start(span.address, static_cast<Depth>(d - 1));
      const std::uint64_t first = level.nearest(ruler.to_position(low) - origin);
      const std::uint64_t last = level.nearest(ruler.to_position(high) - origin);
      for (std::uint64_t child = round_up(first, stride); child <= last; child += stride) {
        span.address[d] = static_cast<unsigned>(child);
        span.start = ruler.to_point(origin + level.start(span.address[d]));
        span.end = span.start + level.size * ruler.scale;
        children.push_back(span);
      }
    }
    found = std::move(children);
  }
  return found;
}

}  // namespace dim3viz
