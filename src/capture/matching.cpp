#include "capture/matching.h"

#include <fmt/format.h>

#include <algorithm>

#include "launch/notation.h"
#include "ptx/names.h"

namespace dim3viz {
namespace {

std::string launch_likeness(const std::string& name, const Launch& launch) {
  return fmt::format("{} {} {}", name, tuple(launch.grid), tuple(launch.block));
}

/// Empty for one that a GPU would not report.
std::string likeness_of(const recorded::Event& event) {
  using recorded::Event;
  if (!event.error.empty()) return "";
  if (event.launched)
    return launch_likeness(ptx::demangled(event.launched->symbol), event.launched->launch);
  if (event.kind != Event::copy && event.kind != Event::memset) return event.call;
  if (event.writes.empty()) return "";
  return fmt::format("{} {}", event.kind == Event::copy ? "copy" : "memset", event.writes[0].bytes);
}

std::string likeness_of(const timed::Span& span, const Activity& activity) {
  using timed::Span;
  if (span.kind == Span::copy || span.kind == Span::memset)
    return fmt::format("{} {}", span.kind == Span::copy ? "copy" : "memset", span.bytes);
  const std::string& name = activity.names[span.name];
  return span.shape == timed::none ? name
                                   : launch_likeness(name, activity.shapes[span.shape].launch);
}

}  // namespace

void match_recorded_events(const Recording& simulated, Activity& measured) {
  struct Alike {
    std::vector<std::uint32_t> events, spans;
  };
  std::map<std::string, Alike> groups;
  for (std::uint32_t i = 0; i < simulated.events.size(); ++i)
    groups[likeness_of(simulated.events[i])].events.push_back(i);
  groups.erase("");
  std::vector<timed::Span>& spans = measured.spans;
  std::vector<unsigned> children(spans.size());
  for (std::uint32_t i = 0; i < spans.size(); ++i) {
    if (spans[i].parent != timed::none) ++children[spans[i].parent];
    const auto group = groups.find(likeness_of(spans[i], measured));
    if (group != groups.end()) group->second.spans.push_back(i);
  }
  for (auto& [likeness, alike] : groups) {
    if (alike.events.size() != alike.spans.size()) continue;
    // Events are in the order of their calls, which several streams need not keep.
    std::ranges::stable_sort(alike.spans, {}, [&](std::uint32_t i) {
      return spans[i].parent == timed::none ? i : spans[i].parent;
    });
    for (std::size_t i = 0; i < alike.spans.size(); ++i) {
      timed::Span& span = spans[alike.spans[i]];
      span.recorded = alike.events[i];
      if (span.parent != timed::none && children[span.parent] == 1)
        spans[span.parent].recorded = span.recorded;
    }
  }
}

}  // namespace dim3viz
