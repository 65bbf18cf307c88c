#include "views/kernel/listing_scroll.h"

namespace dim3viz {

std::size_t ListingScroll::first_row(std::size_t steps, std::size_t now,
                                     const std::function<RowSpan(std::size_t)>& span_at) const {
  if (shown >= rows) return 0;
  // Going backwards gives the last view, which is that of a still figure, as much as it can hold.
  RowSpan together;
  for (std::size_t step = steps; step-- > 0;) {
    const RowSpan span = span_at(step);
    const RowSpan more{std::min(together.first, span.first), std::max(together.end, span.end)};
    if (more.empty() || more.end - more.first <= shown) {
      together = more;
    } else if (step >= now) {
      together = span;
    } else {
      break;
    }
  }
  if (together.end <= shown) return 0;
  const std::size_t spare = shown - (together.end - together.first);
  std::size_t first =
      std::min(together.first - std::min(together.first, (spare + 1) / 2), rows - shown);
  while (first < together.first && !starts_statement(first)) ++first;
  return first;
}

}  // namespace dim3viz
