// Which inputs one output element was worked out from.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/numbers.h"
#include "views/kernel/array_marks.h"
#include "views/kernel/element_flow.h"
#include "views/kernel/kernel_captions.h"

#include "views/parts/captions.h"

namespace dim3viz {
namespace {

constexpr Colour input_colour = hex(0x0072b2), between_colour = hex(0xa6d4f2),
                 output_colour = hex(0xe69f00);

unsigned id_of(const KernelRun& run, ArrayRef ref) {
  return run.ancestry->array_id(ref.pass, ref.array);
}

/// For each element that went into it, whether it did so with the value that it started with.
using Sources = std::map<std::pair<unsigned, std::uint64_t>, bool>;

Sources sources_of(const KernelRun& run, const ChosenElement& output) {
  Sources sources;
  for (const Ancestry::Version& version :
       run.ancestry->ancestors(run.ancestry->last_version(id_of(run, output.ref), output.index)))
    sources[{version.array, version.index}] |= version.write == Provenance::none;
  return sources;
}

std::string summary_of(const KernelRun& run, const ChosenElement& output, const Sources& sources,
                       const std::vector<ArrayState>& states) {
  std::vector<std::string> parts;
  for (const ArrayState& state : states) {
    const auto count = std::ranges::count_if(sources, [&](const auto& source) {
      return source.second && source.first.first == id_of(run, state.ref);
    });
    if (count > 0 && !run.array(state.ref).shared)
      parts.push_back(fmt::format("{} of {}", counted(static_cast<Count>(count), "element"),
                                  run.name(state.ref)));
  }
  return fmt::format("{} comes from {}",
                     element_name(run.name(output.ref), run.array(output.ref).size, output.index),
                     parts.empty() ? "no input" : fmt::to_string(fmt::join(parts, " and ")));
}

void centre_places(std::vector<PanelPlace>& places, const Box& area) {
  Box used{area.max, area.min};
  for (const PanelPlace& place : places)
    used = {min(used.min, place.corner), max(used.max, place.corner + place.outer)};
  for (PanelPlace& place : places) place.corner += area.centre() - used.centre();
}

/// A sample of the cells would miss a single row or column of inputs.
void add_source_spots(Page& page, const Sources& sources, unsigned id, const PanelPlace& place) {
  std::set<std::pair<int, int>> spots;
  for (auto source = sources.lower_bound({id, 0}); source != sources.lower_bound({id + 1, 0});
       ++source) {
    const auto at = place.centre_of(source->first.second);
    if (at && spots.emplace(at->x / 2, at->y / 2).second)
      page.add(Rect{.box = Box{*at, *at}.grown(2),
                    .colour = source->second ? input_colour : between_colour});
  }
}

}  // namespace

void add_dependence(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const Instant end = instant_at(run, ~0U);
  auto output = chosen_element(subject);
  if (!output) output = default_element(subject, subject.scene.kernel.buffer);
  if (!output || run.array(output->ref).shared) {
    add_kernel_heading(page, subject, std::nullopt, "Which inputs an output comes from");
    return add_apology(page, "Choose an element of a buffer that the kernel writes.");
  }
  const auto snapshot =
      std::make_shared<const Snapshot>(Snapshot{subject.run, end, arrays_at(run, end)});
  const Sources sources = sources_of(run, *output);
  add_kernel_heading(page, subject, std::nullopt,
                     summary_of(run, *output, sources, snapshot->arrays));
  Legend legend(page, 36);

  ArrayBoard board = board_of(page, subject, snapshot, output->ref.pass);
  for (std::size_t i = 0; i < board.states.size(); ++i) {
    board.panels[i].colour = [&, id = id_of(run, board.states[i]->ref)](std::uint64_t index) {
      if (id == id_of(run, output->ref) && index == output->index) return output_colour;
      const auto source = sources.find({id, index});
      if (source == sources.end()) return page.style().surface;
      return source->second ? input_colour : between_colour;
    };
  }
  std::vector<PanelPlace> places = place_panels(page, board);
  centre_places(places, page.remaining());
  for (std::size_t i = 0; i < places.size(); ++i) {
    add_panel(page, board.panels[i], places[i]);
    offer_elements(page, subject, *board.states[i], places[i]);
  }

  if (!board.warning.empty()) legend.add_warning(board.warning);
  if (run.flow.cut_short) legend.add_warning("The kernel is too long to follow to its end.");
  legend.add_swatch(output_colour, "the output");
  legend.add_swatch(input_colour, "its inputs");
  if (run.passes.size() > 1) legend.add_swatch(between_colour, "on the way");
  add_block_boundaries(page, subject, board, places, legend);
  if (run.flow.has_fragments) legend.add_note("Fragments count as wholes.");
  if (!run.followed_all) legend.add_note("Only the block that wrote it was followed.");
  legend.add_note("These are the final values.");

  for (std::size_t i = 0; i < places.size(); ++i) {
    const unsigned id = id_of(run, board.states[i]->ref);
    if (places[i].sampled()) add_source_spots(page, sources, id, places[i]);
    const auto box = id == id_of(run, output->ref) ? places[i].box_of(output->index) : std::nullopt;
    if (box) page.add_highlight(box->grown(2), 2.5F, box->grown(10));
  }
}

}  // namespace dim3viz
