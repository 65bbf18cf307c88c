#include "timing/lane.h"

#include <algorithm>

namespace dim3viz::charted {
namespace {

/// The first place from `from` on that has at least `value`. It is quick if that is near.
std::size_t gallop(const std::vector<double>& sorted, std::size_t from, double value) {
  std::size_t to = from;
  for (std::size_t step = 1; to < sorted.size() && sorted[to] < value; step *= 2) {
    from = to + 1;
    to += step;
  }
  const double* all = sorted.data();
  return static_cast<std::size_t>(
      std::lower_bound(all + from, all + std::min(to, sorted.size()), value) - all);
}

}  // namespace

void Lane::add(std::uint32_t item, double start, double end) {
  start = std::max(start, reach());
  end = std::max(start, end);
  items_.push_back(item);
  starts_.push_back(start);
  ends_.push_back(end);
  filled_.push_back((filled_.empty() ? 0 : filled_.back()) + (end - start));
}

double Lane::reach() const {
  return ends_.empty() ? std::numeric_limits<double>::lowest() : ends_.back();
}

Lane::Places Lane::during(double from, double to) const {
  const auto first = std::ranges::lower_bound(ends_, from) - ends_.begin();
  const auto end = std::ranges::upper_bound(starts_, to) - starts_.begin();
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(std::max(first, end))};
}

std::uint32_t Lane::nearest(double time, double slack) const {
  const std::size_t next = during(time, time).first;
  const double ahead = next < size() ? starts_[next] - time : 2 * slack + 1;
  const double behind = next > 0 ? time - ends_[next - 1] : 2 * slack + 1;
  if (std::min(ahead, behind) > slack) return none;
  return items_[ahead <= behind ? next : next - 1];
}

std::vector<Lane::Column> Lane::columns(double from, double to, unsigned count) const {
  std::vector<Column> result(count);
  const double step = (to - from) / count;
  std::size_t first = during(from, from).first;
  for (unsigned i = 0; i < count; ++i) {
    const double left = from + step * i, right = left + step;
    first = gallop(ends_, first, left);
    const std::size_t end = gallop(starts_, first, right);
    if (end == first) continue;
    const std::size_t last = end - 1;
    const double before = filled_[first] - (ends_[first] - std::max(left, starts_[first]));
    const double after = filled_[last] - std::max(0.0, ends_[last] - right);
    result[i] = {items_[std::min(last, gallop(filled_, first, (before + after) / 2))],
                 static_cast<float>(std::clamp((after - before) / step, 0.0, 1.0))};
    first = last;
  }
  return result;
}

}  // namespace dim3viz::charted
