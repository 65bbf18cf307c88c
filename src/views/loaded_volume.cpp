#include "views/loaded_volume.h"

#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "volume/generators.h"
#include "volume/open.h"

namespace dim3viz {
namespace {

/// Counts of values in equal parts of the range.
constexpr int bins = 256;
using Histogram = std::array<double, bins>;

/// Otsu's method: the cut that leaves the two sides' means furthest apart, weighted by their sizes.
double otsu_threshold(const Histogram& histogram) {
  const double count = std::reduce(histogram.begin(), histogram.end());
  double total = 0;
  for (std::size_t i = 0; i < histogram.size(); ++i) total += static_cast<double>(i) * histogram[i];

  double best = 0, best_cut = 0, below = 0, below_sum = 0;
  for (std::size_t i = 0; i < histogram.size(); ++i) {
    below += histogram[i];
    below_sum += static_cast<double>(i) * histogram[i];
    const double above = count - below;
    if (below == 0 || above == 0) continue;
    const double apart = below_sum / below - (total - below_sum) / above;
    if (below * above * apart * apart > best) {
      best = below * above * apart * apart;
      best_cut = static_cast<double>(i + 1) / bins;
    }
  }
  return best_cut;
}

/// The fraction of the range that 95% of the values above `threshold` stay below.
double ceiling_above(const Histogram& histogram, double threshold) {
  const auto first = static_cast<std::size_t>(threshold * bins);
  const auto subject = std::span(histogram).subspan(first);
  double left = 0.95 * std::reduce(subject.begin(), subject.end());
  std::size_t end = first;
  while (end < histogram.size() && left > 0) left -= histogram[end++];
  return static_cast<double>(end) / bins;
}

}  // namespace

std::shared_ptr<const LoadedVolume> prepare_volume(const Volume& volume, std::string name) {
  // Only the ratios matter. Past 1000 to 1 a voxel looks flat anyway, and floats would run out.
  const double longest = std::max({volume.spacing.x, volume.spacing.y, volume.spacing.z});
  LoadedVolume loaded{.name = std::move(name), .spacing = max(volume.spacing / longest, 1e-3)};
  if (const Statistics range = statistics(volume); std::isfinite(range.max)) {
    // A constant volume is drawn as a solid, at the top of the range.
    loaded.min = range.min < range.max ? range.min : range.max - std::max(1.0, std::abs(range.max));
    loaded.max = range.max;
  }
  std::vector<std::uint16_t> values;
  values.reserve(volume.voxel_count());
  const double scale = 65535 / (loaded.max - loaded.min);
  volume.for_each(0, volume.voxel_count(), [&](double value) {
    const double scaled = (value - loaded.min) * scale + 0.5;
    values.push_back(scaled >= 0 ? static_cast<std::uint16_t>(std::min(scaled, 65535.0))
                                 : 0);  // NaN is clear
  });
  Histogram histogram{};
  for (const std::uint16_t value : values) ++histogram[value >> 8U];
  // Opacity rises over the first part of the range above the threshold, so start short of the cut.
  loaded.threshold = 0.6 * otsu_threshold(histogram);
  loaded.ceiling = ceiling_above(histogram, loaded.threshold);
  loaded.voxels = std::make_shared<Voxels>(volume.size, std::move(values));
  return std::make_shared<LoadedVolume>(std::move(loaded));
}

std::shared_ptr<const LoadedVolume> load_volume(const Source& source, Progress& progress) {
  if (!source.file.empty()) {
    return prepare_volume(open_volume(source.file, source.raw, progress),
                          source.file.filename().string());
  }
  if (source.builtin == Builtin::orbital) {
    return prepare_volume(hydrogen_orbital({112, 112, 144}), "Hydrogen 3d orbital");
  }
  auto phantom = *prepare_volume(shepp_logan_phantom({128, 160, 160}), "Shepp-Logan phantom");
  // What is worth seeing is the soft tissue, between the ventricles at 0 and the tumours at 0.4.
  phantom.threshold = 0.04;
  phantom.ceiling = 0.55;
  return std::make_shared<LoadedVolume>(std::move(phantom));
}

}  // namespace dim3viz
