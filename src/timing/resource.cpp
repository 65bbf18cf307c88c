#include "timing/resource.h"

namespace dim3viz::timed {

Resource::Levels::iterator Resource::split_at(double time) {
  return levels_.try_emplace(time, Level{level_at(time)->second.used}).first;
}

Resource::Booking Resource::book(double ready, double duration, double share, std::uint32_t span) {
  // These two keep the time for each booking, and the memory, bounded.
  constexpr std::size_t most_levels = 4096, most_searched = 512;
  constexpr double whole = 1 + 1e-9;

  double start = std::max(ready, ready >= last_ready_ ? last_start_ : levels_.begin()->first);
  auto level = level_at(start);
  for (std::size_t searched = 1; level != levels_.end() && level->first < start + duration;
       ++searched) {
    if (searched > most_searched && start < last_start_) {
      start = last_start_;
      level = level_at(start);
      continue;
    }
    // Nothing uses the last level, so a full one has a successor.
    if ((level++)->second.used + share > whole) start = level->first;
  }

  const auto first = split_at(start), last = split_at(start + duration);
  const Booking booking{start, start > ready ? first->second.ended : none};
  for (level = first; level != last; ++level) level->second.used += share;
  last->second.ended = span;
  last_ready_ = std::max(last_ready_, ready);
  last_start_ = std::max(last_start_, start);
  while (levels_.size() > most_levels && std::next(levels_.begin())->first <= last_start_)
    levels_.erase(levels_.begin());
  return booking;
}

}  // namespace dim3viz::timed
