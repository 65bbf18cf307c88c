#include "timing/chronicle.h"

#include <algorithm>

#include "base/text.h"
#include "timing/short_name.h"

namespace dim3viz {
namespace charted {
namespace {

/// Every wait for an event and every edge, and whatever else held something up. The rows of the
/// engines show by themselves what had to take turns there.
std::vector<Arrow> arrows_of(const Activity& activity, const std::vector<Cause>& causes) {
  std::vector<Arrow> arrows;
  const auto add = [&](std::uint32_t earlier, std::uint32_t later, Why why) {
    const Span& span = activity.spans[later];
    arrows.push_back({span.on_host() ? span.end : span.start, earlier, later, why});
  };
  for (const timed::Wait& wait : activity.waits) {
    if (const Why why = why_of(activity, wait); why == Why::event || why == Why::graph_edge)
      add(wait.earlier, wait.later, why);
  }
  for (std::uint32_t i = 0; i < causes.size(); ++i) {
    if (causes[i].span != none && causes[i].why <= Why::graph_edge)
      add(causes[i].span, i, causes[i].why);
  }
  std::ranges::sort(arrows);
  arrows.erase(std::ranges::unique(arrows).begin(), arrows.end());
  return arrows;
}

template <class Graphs>
auto* launched_by(Graphs& graphs, std::uint32_t call) {
  const auto found = std::ranges::lower_bound(graphs, call, {}, &GraphRun::call);
  return found != graphs.end() && found->call == call ? &*found : nullptr;
}

std::vector<GraphRun> graphs_of(const Activity& activity, const std::vector<Arrow>& arrows) {
  std::vector<GraphRun> graphs;
  graphs.reserve(activity.graphs.size());
  for (const auto& [call, edges_known] : activity.graphs) graphs.push_back({call, edges_known});
  std::ranges::sort(graphs, {}, &GraphRun::call);
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    if (activity.spans[i].on_host()) continue;
    if (GraphRun* graph = launched_by(graphs, activity.spans[i].parent)) graph->nodes.push_back(i);
  }
  std::erase_if(graphs, [](const GraphRun& graph) { return graph.nodes.empty(); });
  for (const Arrow& arrow : arrows) {
    const Span &from = activity.spans[arrow.earlier], &to = activity.spans[arrow.later];
    GraphRun* graph = launched_by(graphs, to.parent);
    if (graph == nullptr || arrow.why != Why::graph_edge || from.parent != to.parent ||
        from.on_host() || to.on_host() || arrow.earlier >= arrow.later)
      continue;
    const auto place = [&](std::uint32_t span) {
      return static_cast<std::uint32_t>(std::ranges::lower_bound(graph->nodes, span) -
                                        graph->nodes.begin());
    };
    graph->edges.emplace_back(place(arrow.earlier), place(arrow.later));
  }
  for (GraphRun& graph : graphs) std::ranges::sort(graph.edges);
  return graphs;
}

}  // namespace
}  // namespace charted

Chronicle::Chronicle(const Activity& source)
    : activity(&source),
      labels(source.names),
      spans_by_name(source.names.size()),
      rows(charted::arrange_rows(source)),
      summary(timed::summarise(source)) {
  for (std::uint32_t i = 0; i < source.spans.size(); ++i) {
    const timed::Span& each = source.spans[i];
    if (spans_by_name[each.name].empty() && each.kind == timed::Span::kernel)
      labels[each.name] = timed::short_name(source.names[each.name]);
    spans_by_name[each.name].push_back(i);
    end = std::max(end, each.end);
    if (!charted::is_work(each)) continue;
    work.push_back(i);
    work_end = std::max(work_end, each.end);
  }
  if (has_work()) {
    const timed::Span& first = span(work.front());
    const std::uint32_t call = charted::submitter(source, first);
    // The first call may take far longer than all the work, since it starts CUDA.
    const double earliest = first.start - (work_end - first.start) / 2;
    work_start =
        call == timed::none ? first.start : std::clamp(span(call).start, earliest, first.start);
  }
  const charted::Succession succession(source);
  causes = find_causes(source, succession);
  path = find_critical_path(source, succession, causes);
  hindrances = {source, succession, causes};
  arrows = charted::arrows_of(source, causes);
  graphs = charted::graphs_of(source, arrows);
}

std::span<const charted::Arrow> Chronicle::arrows_during(double from, double to) const {
  const auto first = std::ranges::lower_bound(arrows, from, {}, &charted::Arrow::time);
  return {first, std::ranges::upper_bound(first, arrows.end(), to, {}, &charted::Arrow::time)};
}

const charted::GraphRun* Chronicle::graph_of(std::uint32_t index) const {
  return charted::launched_by(graphs, span(index).on_host() ? index : span(index).parent);
}

std::uint32_t Chronicle::span_named(std::string_view part, std::size_t ordinal) const {
  const std::string wanted = folded(part);
  const std::vector<std::uint32_t>* best = nullptr;
  int best_fit = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string name = folded(labels[i]);
    if (spans_by_name[i].empty() || name.find(wanted) == std::string::npos) continue;
    const int fit = (name == wanted ? 3 : 1) + (span(spans_by_name[i].front()).on_host() ? 0 : 1);
    if (fit < best_fit || (fit == best_fit && best->front() < spans_by_name[i].front())) continue;
    best = &spans_by_name[i];
    best_fit = fit;
  }
  return best != nullptr && ordinal < best->size() ? (*best)[ordinal] : timed::none;
}

}  // namespace dim3viz
