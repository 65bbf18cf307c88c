// Facts about the latency view's SM.

#include <fmt/format.h>

#include "views/facts/facts.h"
#include "views/latency/latency_view.h"
#include "views/latency/sm_case.h"

namespace dim3viz {
namespace {

template <class Function>
Fact of_sm(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& subject) -> Answer {
    const auto sm = subject.scene.view == &latency_view ? sm_case_of(subject) : std::nullopt;
    return sm ? Answer(function(*sm, latency_of(subject.scene))) : std::nullopt;
  });
}

}  // namespace

std::vector<Fact> latency_facts() {
  using C = const SmCase&;
  using L = const LatencySettings&;
  return {
      of_sm("resident-warps", [](C sm, L) { return std::to_string(sm.warps()); }),
      of_sm("latency", [](C, L settings) { return std::to_string(settings.latency); }),
      of_sm("independent-loads", [](C, L settings) { return std::to_string(settings.loads); }),
      of_sm("arithmetic-per-load",
            [](C, L settings) { return std::to_string(settings.arithmetic); }),
      of_sm(
          "issue-slots-used",
          [](C sm, L) { return fmt::format("{:.0f}%", 100 * run_sm(*sm.program, sm.setup).used); }),
  };
}

}  // namespace dim3viz
