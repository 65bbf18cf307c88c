#pragma once

#include <vector>

#include "recording/activity.h"

namespace dim3viz::charted {

using timed::none;
using timed::Span;

/// Stretches of time that follow one another, each of which stands for an item. No question to it
/// takes time in proportion to their number.
class Lane {
 public:
  /// What lies before `reach` is cut off the stretch.
  void add(std::uint32_t item, double start, double end);

  /// Where the last stretch ends.
  double reach() const;

  std::size_t size() const { return items_.size(); }
  std::uint32_t item(std::size_t place) const { return items_[place]; }
  double start(std::size_t place) const { return starts_[place]; }
  double end(std::size_t place) const { return ends_[place]; }

  struct Places {
    std::size_t first = 0, end = 0;

    std::size_t size() const { return end - first; }
  };

  /// Of the stretches that touch this time.
  Places during(double from, double to) const;

  /// The item at this time, or the nearest that is within `slack` of it, or `none`.
  std::uint32_t nearest(double time, double slack) const;

  /// All that is in a short time.
  struct Column {
    std::uint32_t typical = none;  ///< The item in the middle of the time that is filled.
    float filled = 0;              ///< From 0 to 1.
  };

  /// Cuts a time into equal columns.
  std::vector<Column> columns(double from, double to, unsigned count) const;

 private:
  std::vector<std::uint32_t> items_;
  std::vector<double> starts_, ends_;
  std::vector<double> filled_;  ///< The length of each stretch and all before it.
};

}  // namespace dim3viz::charted
