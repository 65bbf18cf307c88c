#pragma once

// Which rows of a listing are in view as a timeline runs. The view moves as seldom as it can.

#include <algorithm>
#include <functional>

namespace dim3viz {

/// Rows from `first` up to `end`.
struct RowSpan {
  std::size_t first = ~std::size_t{0}, end = 0;

  bool empty() const { return end == 0; }
};

struct ListingScroll {
  std::size_t rows = 0, shown = 0;
  std::function<bool(std::size_t)> starts_statement;

  /// The first row in view at step `now`. `span_at` gives the rows that a step needs, if any, which
  /// must be no more than are shown.
  std::size_t first_row(std::size_t steps, std::size_t now,
                        const std::function<RowSpan(std::size_t)>& span_at) const;
};

}  // namespace dim3viz
