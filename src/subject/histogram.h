#pragma once

#include <vector>

#include "figure/voxels.h"

namespace dim3viz {

/// Counts of a volume's values in equal parts of its range. Levels are fractions of that range.
class Histogram {
 public:
  static constexpr std::size_t bins = 4096;

  Histogram() = default;

  /// Of a few million voxels at most, spread over the volume.
  explicit Histogram(const Texels& texels);

  /// The count from level `from` up to level `to`.
  double between(double from, double to) const;

  /// Otsu's method: the cut that leaves the two sides' means furthest apart, weighted by their
  /// sizes.
  double otsu() const;

  /// The level that `share` of the values above `floor` stay below.
  double quantile(double share, double floor = 0) const;

  /// For a volume of a few labels, the lowest one above the background; else 0.
  double first_label() const;

 private:
  std::vector<double> counts_ = std::vector<double>(bins);
};

}  // namespace dim3viz
