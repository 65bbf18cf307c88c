// Facts about the modelled time of a kernel's launches.

#include <fmt/format.h>

#include "subject/modelled_times.h"
#include "timing/summary.h"
#include "views/facts/facts.h"

namespace dim3viz {
namespace {

template <class Function>
Fact of_times(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    if (!s.run || !s.run->modelled || !s.run->modelled->total()) return std::nullopt;
    return function(*s.run->modelled);
  });
}

const Estimate& longest_of(const ModelledTimes& times) {
  return **std::ranges::max_element(times.passes, {},
                                    [](const auto& each) { return each->microseconds; });
}

Answer rival_time(const ModelledTimes& times, bool as_ratio) {
  if (times.rivals.empty() || !times.rivals.front()) return std::nullopt;
  const double rival = times.rivals.front()->microseconds;
  return as_ratio ? fmt::format("{:.1f}", *times.total() / rival) : timed::duration_text(rival);
}

}  // namespace

std::vector<Fact> time_facts() {
  using T = const ModelledTimes&;
  return {
      of_times("modelled-time", [](T t) { return timed::duration_text(*t.total()); }),
      of_times("modelled-gpu", [](T t) { return t.gpu; }),
      of_times("modelled-bound", [](T t) { return longest_of(t).cause; }),
      of_times("modelled-line",
               [](T t) {
                 const unsigned line = longest_of(t).part(longest_of(t).bound).line;
                 return line == 0 ? std::nullopt : Answer(std::to_string(line));
               }),
      of_times("modelled-rival", [](T t) { return rival_time(t, false); }),
      of_times("modelled-speed-up", [](T t) { return rival_time(t, true); }),
  };
}

}  // namespace dim3viz
