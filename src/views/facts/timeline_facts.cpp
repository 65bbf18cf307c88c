// Facts about what the timeline view shows.

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/facts/facts.h"
#include "views/timeline/graph_figure.h"
#include "views/timeline/timeline_view.h"
#include "views/timeline/wording.h"

namespace dim3viz {
namespace timeline {
namespace {

template <class Function>
Fact of_sight(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& subject) -> Answer {
    if (subject.scene.view != &timeline_view) return std::nullopt;
    const Sight sight = sight_of(subject);
    return sight.accounts.empty() ? std::nullopt : Answer(function(sight, sight.foremost()));
  });
}

template <class Function>
Fact of_chronicle(std::string_view name, Function function) {
  return of_sight(name, [=](const Sight&, const Account& account) {
    return account.chronicle->has_work() ? Answer(function(*account.chronicle)) : std::nullopt;
  });
}

template <class Function>
Fact of_pipeline(std::string_view name, Function function) {
  return of_sight(name, [=](const Sight& sight, const Account&) {
    return sight.pipeline ? Answer(function(*sight.pipeline)) : std::nullopt;
  });
}

template <class Function>
Fact of_selection(std::string_view name, Function function) {
  return of_sight(name, [=](const Sight&, const Account& account) {
    return account.selected == none ? std::nullopt
                                    : Answer(function(account, account.span(account.selected)));
  });
}

Fact of_graph(std::string_view name, std::size_t (*count)(const charted::GraphRun&)) {
  return of_sight(name, [=](const Sight& sight, const Account& account) {
    const charted::GraphRun* graph = graph_in_sight(sight, account);
    return graph == nullptr ? std::nullopt : Answer(grouped(count(*graph)));
  });
}

/// The time of all the GPU's work, one piece after another.
double summed_time(const Chronicle& chronicle) {
  const timed::Summary& summary = chronicle.summary;
  return summary.kernel_time + summary.copy_time + summary.memset_time;
}

Answer graph_time(const Sight& sight, const Account& account) {
  const charted::GraphRun* graph = graph_in_sight(sight, account);
  if (graph == nullptr) return std::nullopt;
  double end = 0;
  for (const std::uint32_t node : graph->nodes) end = std::max(end, account.span(node).end);
  return timed::duration_text(end - account.span(graph->nodes.front()).start);
}

Answer copy_rate(const Account&, const Span& span) {
  if (span.bytes == 0 || span.duration() <= 0) return std::nullopt;
  return fmt::format("{:.1f} GB/s", static_cast<double>(span.bytes) / span.duration() / 1e3);
}

}  // namespace
}  // namespace timeline

std::vector<Fact> timeline_facts() {
  using namespace timeline;
  using charted::GraphRun;
  using timed::duration_text;
  using timed::Span;
  return {
      of_chronicle("run-time", [](const Chronicle& c) { return duration_text(elapsed(c)); }),
      of_chronicle("summed-time", [](const Chronicle& c) { return duration_text(summed_time(c)); }),
      of_chronicle("speed-up",
                   [](const Chronicle& c) {
                     return fmt::format("{:.1f}", summed_time(c) / std::max(elapsed(c), 1e-9));
                   }),
      of_chronicle("gpu-busy",
                   [](const Chronicle& c) -> Answer {
                     if (c.summary.devices.empty()) return std::nullopt;
                     return timed::share_text(c.summary.devices[0].busy,
                                              c.summary.devices[0].elapsed);
                   }),
      of_chronicle("path-host", [](const Chronicle& c) { return path_share(c, {Sort::host}); }),
      of_chronicle("path-kernels",
                   [](const Chronicle& c) { return path_share(c, {Sort::kernel}); }),
      of_chronicle("path-copies",
                   [](const Chronicle& c) {
                     return path_share(c, {Sort::to_device, Sort::to_host, Sort::other});
                   }),
      of_chronicle("sparse-launches",
                   [](const Chronicle& c) { return grouped(c.summary.sparse_launches); }),
      of_pipeline("chunks", [](const Pipeline& p) { return std::to_string(p.chunks); }),
      of_pipeline("streams", [](const Pipeline& p) { return std::to_string(p.streams); }),
      of_pipeline("copy-time", [](const Pipeline& p) { return duration_text(p.copy_time); }),
      of_pipeline("kernel-time", [](const Pipeline& p) { return duration_text(p.kernel_time); }),
      of_selection("span-time",
                   [](const Account&, const Span& s) { return duration_text(s.duration()); }),
      of_selection("span-rate", copy_rate),
      of_selection("span-operator",
                   [](const Account& a, const Span&) {
                     const std::string name = operator_name(a, a.selected);
                     return name.empty() ? std::nullopt : Answer(name);
                   }),
      of_selection("span-blocks",
                   [](const Account& a, const Span& s) {
                     return s.shape == none
                                ? std::nullopt
                                : Answer(grouped(a.activity().shapes[s.shape].launch.blocks()));
                   }),
      of_sight("graph-time", graph_time),
      of_graph("graph-nodes", [](const GraphRun& graph) { return graph.nodes.size(); }),
      of_graph("graph-edges", [](const GraphRun& graph) { return graph.edges.size(); }),
  };
}

}  // namespace dim3viz
