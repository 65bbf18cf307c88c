#pragma once

// Why one piece of work did not overlap another.

#include "timing/causes.h"

namespace dim3viz::charted {

struct Hindrance {
  std::uint32_t earlier = none, later = none;
  /// The call that held up the host or, for `Why::host`, the one that came late. It may be `none`.
  std::uint32_t call = none;
  Why why = Why::host;
  bool likely = false;  ///< It is inferred.
};

/// Each piece of work has at most one, as its `later`.
class Hindrances {
 public:
  Hindrances() = default;
  Hindrances(const Activity& activity, const Succession& succession,
             const std::vector<Cause>& causes);

  const std::vector<Hindrance>& all() const { return all_; }

  /// Null if nothing that came before it is to blame.
  const Hindrance* of(std::uint32_t later) const;

  /// Of those whose later work starts in this time, the one that costs most and is easiest to mend.
  /// Null if there is none.
  const Hindrance* most_telling(double from, double to) const;

 private:
  std::uint32_t better(std::uint32_t a, std::uint32_t b) const;

  std::vector<Hindrance> all_;
  std::vector<double> starts_;
  std::vector<float> scores_;
  std::vector<std::uint32_t> best_;  ///< A binary tree, whose second half is its leaves.
};

}  // namespace dim3viz::charted
