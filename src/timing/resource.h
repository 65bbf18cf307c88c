#pragma once

#include <map>

#include "recording/activity.h"

namespace dim3viz::timed {

/// Something that work has to share: the SMs, or a copy engine. Work gets it in the order that it
/// becomes ready.
class Resource {
 public:
  struct Booking {
    double start = 0;
    std::uint32_t after = none;  ///< The span whose end it had to wait for.
  };

  /// Gives `span` a share of it, of at most 1. Work that is ready earlier than some which came
  /// before it, as another host thread's may be, gets a gap if one is near.
  Booking book(double ready, double duration, double share, std::uint32_t span);

 private:
  /// It holds from its time until that of the next one.
  struct Level {
    double used = 0;
    std::uint32_t ended = none;  ///< A span that ends at this time.
  };
  using Levels = std::map<double, Level>;

  Levels::iterator level_at(double time) { return std::prev(levels_.upper_bound(time)); }
  Levels::iterator split_at(double time);

  Levels levels_{{0, {}}};
  double last_ready_ = 0, last_start_ = 0;  ///< The latest of each.
};

}  // namespace dim3viz::timed
