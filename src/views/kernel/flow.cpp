// The data flow of a launch, or of one of its results.

#include <fmt/format.h>
#include "views/kernel/array_board.h"
#include "views/kernel/element_flow.h"
#include "views/kernel/flow_painter.h"
#include "views/kernel/kernel_captions.h"

namespace dim3viz {
namespace {

Track track_through(const FlowChart& chart) {
  return {static_cast<unsigned>(std::max<std::size_t>(chart.bands.size(), 1) - 1)};
}

/// "2,5" for `a[2][5]`.
IndexNamer index_namer(const KernelRun& run) {
  std::map<unsigned, Size3> sizes;
  for (unsigned pass = 0; pass < run.records.size(); ++pass) {
    for (unsigned i = 0; i < run.records[pass].summaries.size(); ++i)
      sizes[run.ancestry->array_id(pass, i)] = run.array({pass, i}).size;
  }
  return [sizes](unsigned array, std::uint64_t index) {
    if (!sizes.contains(array)) return std::to_string(index);
    // The blocks' copies of a shared array lie end to end.
    const Size3 size = sizes.at(array),
                at = unravel(index % static_cast<std::uint64_t>(product(size)), size);
    std::string name;
    for (int axis = rank(size); axis-- > 0;)
      name += std::to_string(at[axis]) + (axis > 0 ? "," : "");
    return name;
  };
}

/// The element's array on the right, where a click chooses another.
void add_chooser(Page& page, const Subject& subject, const ChosenElement& element) {
  const KernelRun& run = *subject.run;
  const Instant end = instant_at(run, ~0U);
  const auto snapshot =
      std::make_shared<const Snapshot>(Snapshot{subject.run, end, arrays_at(run, end)});
  const auto state = std::ranges::find(snapshot->arrays, run.name(element.ref),
                                       [&](const ArrayState& each) { return run.name(each.ref); });
  if (state == snapshot->arrays.end()) return;
  Panel panel = plain_panel(snapshot, *state, subject.scene.camera);
  panel.label = nullptr;
  panel.number_width = 0;
  panel.colour = [&](std::uint64_t index) {
    return index == element.index ? page.style().accent : page.style().surface;
  };
  const auto places = place_panels({panel}, page.take_right(180));
  page.take_right(6);
  if (places.empty()) return;
  add_panel(page, panel, places[0]);
  offer_elements(page, subject, *state, places[0]);
  if (const auto box = places[0].box_of(element.index))
    page.add_highlight(box->grown(1), 2, box->grown(10));
}

std::string flow_words(const KernelRun& run, const std::optional<ElementFlow>& flow) {
  const TraceOptions& options = run.passes.front().options;
  if (flow)
    return "Data flow into " + element_name(run.name(flow->element.ref),
                                            run.array(flow->element.ref).size, flow->element.index);
  return run.charted_all ? "Data flow"
                         : "Data flow in " + block_name(options.selected->block, options.launch);
}

}  // namespace

Track flow_track(const Subject& subject) {
  const auto flow = element_flow(subject);
  return track_through(flow ? flow->chart : subject.run->flow);
}

void add_flow(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const auto flow = element_flow(subject);
  const FlowChart& chart = flow ? flow->chart : run.flow;
  const Track track = track_through(chart);
  const unsigned position = track.position(subject.scene);
  add_kernel_heading(page, subject, std::nullopt, flow_words(run, flow));
  if (chart.bands.empty())
    return add_apology(page, "These threads write to no buffer and to no shared memory.");
  if (is_stepped(subject.scene))
    add_track(page, track, position, fmt::format("Row {} of {}", position + 1, track.last + 1));
  Legend legend(page, 34);
  if (flow && !page.narrow() && !page.bare) add_chooser(page, subject, flow->element);
  paint_flow(page, subject, chart, position, flow ? index_namer(run) : nullptr, legend);

  if (chart.has_fragments) legend.add_note("Fragments count as wholes.");
  if (flow && !run.followed_all && run.passes.size() > 1)
    legend.add_note("Only one block was followed.");
  const bool sorts = std::ranges::any_of(
      chart.bands, [](const FlowChart::Band& band) { return !band.comparators.empty(); });
  legend.add_note(sorts
                      ? "A comparison points to the larger value. It is grey if it swapped nothing."
                      : "Arrows: from what was read to what was written.");
}

}  // namespace dim3viz
