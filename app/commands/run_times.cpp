#include "app/commands/run_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/commands/time_report.h"
#include "launch/gpu_model.h"
#include "timing/summary.h"

namespace dim3viz {
namespace {

struct LaunchGroup {
  const recorded::Event* first = nullptr;
  const timed::Span* longest = nullptr;
  std::uint64_t count = 0;
  double total = 0, shortest = HUGE_VAL;
};

/// In the order of their first launches.
std::vector<LaunchGroup> group_launches(const Recording& recording) {
  const std::vector<const timed::Span*> spans = modelled_launches(recording);
  std::vector<LaunchGroup> groups;
  std::map<std::pair<recorded::Place, std::string_view>, std::size_t> places;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (spans[i] == nullptr) continue;
    const recorded::Event& event = recording.events[i];
    const auto [place, fresh] =
        places.try_emplace({event.place, event.launched->symbol}, groups.size());
    if (fresh) groups.push_back({&event, spans[i]});
    LaunchGroup& group = groups[place->second];
    ++group.count;
    group.total += spans[i]->duration();
    group.shortest = std::min(group.shortest, spans[i]->duration());
    if (spans[i]->duration() > group.longest->duration()) group.longest = spans[i];
  }
  return groups;
}

std::string launch_group_text(const LaunchGroup& group, const Activity& activity) {
  const auto& [first, longest, count, total, shortest] = group;
  std::string text =
      fmt::format("  {:>8}  {} at {}:{}", timed::duration_text(total / static_cast<double>(count)),
                  first->launched->kernel, first->place.file, first->place.line);
  if (count > 1) text += fmt::format(", the mean of {} launches", grouped(count));
  // One line may launch very different sizes, which a mean would hide.
  if (longest->duration() > 1.5 * shortest) {
    text += fmt::format(" from {} to {}", timed::duration_text(shortest),
                        timed::duration_text(longest->duration()));
  }
  return fmt::format("{}. {}\n", text, activity.shapes[longest->shape].bound);
}

}  // namespace

std::vector<const timed::Span*> modelled_launches(const Recording& recording) {
  std::vector<const timed::Span*> spans(recording.events.size());
  if (!recording.modelled) return spans;
  for (const timed::Span& span : recording.modelled->spans) {
    if (span.shape != timed::none && span.recorded < spans.size() &&
        recording.events[span.recorded].launched)
      spans[span.recorded] = &span;
  }
  return spans;
}

Json json_modelled_launch(const Activity& activity, const timed::Span& span) {
  const timed::Shape& shape = activity.shapes[span.shape];
  return {{"start", json_microseconds(span.start)},
          {"microseconds", json_microseconds(span.duration())},
          {"bound", shape.bound_name},
          {"file", shape.line == 0 ? Json() : Json(shape.file)},
          {"line", shape.line == 0 ? Json() : Json(shape.line)},
          {"summary", shape.bound}};
}

Json json_modelled_run(const Recording& recording) {
  if (!recording.modelled) return {};
  double end = 0;
  for (const timed::Span& span : recording.modelled->spans) end = std::max(end, span.end);
  return {{"microseconds", json_microseconds(end)}, {"notes", recording.modelled->notes}};
}

std::string modelled_times_text(const Recording& recording) {
  constexpr std::size_t most_rows = 12;
  std::vector<LaunchGroup> groups = group_launches(recording);
  if (groups.empty()) return "";
  const std::size_t left_out = groups.size() - std::min(groups.size(), most_rows);
  if (left_out > 0) {
    std::ranges::stable_sort(groups, std::greater(), &LaunchGroup::total);
    groups.resize(most_rows);
  }
  std::string text = fmt::format("Modelled times on the {}, not measured ones:\n",
                                 parse_gpu(recording.gpu, arch_for(90)).name);
  for (const LaunchGroup& group : groups) text += launch_group_text(group, *recording.modelled);
  if (left_out > 0)
    text += fmt::format("  --report also has the other {}, which take less in all.\n", left_out);
  for (const std::string& note : recording.modelled->notes) text += fmt::format("  {}\n", note);
  return text;
}

}  // namespace dim3viz
