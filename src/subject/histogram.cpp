#include "subject/histogram.h"

#include <algorithm>
#include <numeric>

namespace dim3viz {
namespace {

constexpr auto scale = static_cast<double>(Histogram::bins);

std::ptrdiff_t edge_at(double level) {
  return static_cast<std::ptrdiff_t>(std::clamp(level, 0.0, 1.0) * scale);
}

}  // namespace

Histogram::Histogram(const Texels& texels) {
  const auto count = static_cast<std::size_t>(product(texels.size));
  // A stride that shared a factor with the rows would miss whole columns.
  std::size_t stride = count / (1U << 21U) + 1;
  while (std::gcd(stride, count) != 1) ++stride;
  for (std::size_t i = 0; i < count; i += stride)
    ++counts_[std::min<std::size_t>(edge_at(texels.at(i) * texels.scale + texels.offset),
                                    bins - 1)];
}

double Histogram::between(double from, double to) const {
  return std::reduce(counts_.begin() + edge_at(from), counts_.begin() + edge_at(to));
}

double Histogram::otsu() const {
  const double count = between(0, 1);
  double total = 0;
  for (std::size_t i = 0; i < bins; ++i) total += static_cast<double>(i) * counts_[i];

  // Every cut in a gap between values is as good, so this takes the gap's middle.
  double best = 0, first = 0, last = 0, below = 0, below_sum = 0;
  for (std::size_t i = 0; i < bins; ++i) {
    below += counts_[i];
    below_sum += static_cast<double>(i) * counts_[i];
    const double above = count - below;
    if (below == 0 || above == 0) continue;
    const double apart = below_sum / below - (total - below_sum) / above;
    const double merit = below * above * apart * apart;
    if (merit >= best) last = static_cast<double>(i + 1);
    if (merit > best) first = last;
    best = std::max(best, merit);
  }
  return (first + last) / 2 / scale;
}

double Histogram::quantile(double share, double floor) const {
  double left = share * between(floor, 1);
  auto end = static_cast<std::size_t>(edge_at(floor));
  while (end < bins && left > 0) left -= counts_[end++];
  return static_cast<double>(end) / scale;
}

double Histogram::first_label() const {
  constexpr int most_labels = 48;
  const auto used = [](double count) { return count > 0; };
  const auto first = std::find_if(counts_.begin() + 1, counts_.end(), used);
  const bool labelled = counts_[0] > between(0, 1) / 2 && first != counts_.end() &&
                        std::ranges::count_if(counts_, used) <= most_labels;
  return labelled ? static_cast<double>(first - counts_.begin()) / scale : 0;
}

}  // namespace dim3viz
