#pragma once

#include <array>

#include "timing/causes.h"

namespace dim3viz::charted {

/// What time is spent on. Each has a colour.
enum class Sort : std::uint8_t { host, to_device, kernel, to_host, other };
inline constexpr std::size_t sort_count = 5;

Sort sort_of(const Span& span);

/// The chain of spans that leads to the end of the run, each of which was held up by the one before
/// it. Making anything else faster does not shorten the run.
struct CriticalPath {
  Lane lane;              ///< Its items are `Sort`s. It has gaps where work is on its way to start.
  std::vector<bool> has;  ///< For each span, whether it is work on the path.
  /// By `Sort`, from the start of the GPU's first work to the end of its last.
  std::array<double, sort_count> times{};
};

CriticalPath find_critical_path(const Activity& activity, const Succession& succession,
                                const std::vector<Cause>& causes);

}  // namespace dim3viz::charted
