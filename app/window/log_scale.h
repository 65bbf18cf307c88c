#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

namespace dim3viz {

/// A slider's track, from 1 to `most`. It is logarithmic, but no matter how large `most` is, the
/// sizes up to 1024 that people mostly use keep at least two thirds of it.
struct LogScale {
  unsigned most = 1;

  double position(unsigned value) const {
    const double doublings = std::log2(std::clamp(value, 1U, most));
    if (doublings <= knee()) return doublings / knee() * share();
    return share() + (doublings - knee()) / (total() - knee()) * (1 - share());
  }

  unsigned value(double position, bool powers_of_two) const {
    const double doublings =
        position <= share() ? position / share() * knee()
                            : knee() + (position - share()) / (1 - share()) * (total() - knee());
    const double value = std::round(std::exp2(powers_of_two ? std::round(doublings) : doublings));
    return static_cast<unsigned>(
        std::clamp<double>(value, 1, powers_of_two ? std::bit_floor(most) : most));
  }

  /// What an arrow key gives: the next whole number, or the next power of two.
  unsigned stepped(unsigned value, bool up, bool powers_of_two) const {
    if (!up) return value <= 1 ? value : (powers_of_two ? std::bit_floor(value - 1) : value - 1);
    if (value >= (powers_of_two ? std::bit_floor(most) : most)) return value;
    return powers_of_two ? std::bit_ceil(value + 1) : value + 1;
  }

 private:
  double total() const { return std::log2(most); }
  double knee() const { return std::min(10.0, total()); }
  double share() const { return std::max(2.0 / 3, knee() / total()); }
};

}  // namespace dim3viz
