// Which inputs one output element was worked out from.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/numbers.h"
#include "views/kernel/array_panels.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/notes.h"
#include "views/parts/captions.h"

namespace dim3viz {
namespace {

constexpr Colour input_colour = hex(0x0072b2), between_colour = hex(0xa6d4f2),
                 output_colour = hex(0xe69f00);

unsigned id_of(const KernelRun& run, ArrayRef ref) {
  return run.ancestry->array_id(ref.pass, ref.array);
}

/// The selected thread's last write to the array, or else one near its middle.
std::optional<ChosenElement> default_element(const Subject& subject) {
  const KernelRun& run = *subject.run;
  if (run.passes.back().names.empty() && subject.scene.kernel.buffer.empty()) return std::nullopt;
  const ArrayRef ref = run.find_array(subject.scene.kernel.buffer);
  std::vector<std::uint64_t> written;
  std::optional<std::uint64_t> own;
  for (const Provenance::Write& write : run.ancestry->launches()[ref.pass].provenance->writes) {
    if (write.place.array != ref.array) continue;
    written.push_back(write.place.index);
    if (write.thread == subject.selected) own = write.place.index;
  }
  if (written.empty()) return std::nullopt;
  const Size3 size = run.array(ref).size;
  const auto from_middle = [&](std::uint64_t index) {
    return distance(glm::dvec3(unravel(index, size)),
                    glm::dvec3(size) * glm::dvec3(0.65, 0.3, 0.5));
  };
  return ChosenElement{ref, own.value_or(std::ranges::min(written, {}, from_middle))};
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
                       const std::vector<const ArrayState*>& buffers) {
  std::vector<std::string> parts;
  for (const ArrayState* state : buffers) {
    const auto count = std::ranges::count_if(sources, [&](const auto& source) {
      return source.second && source.first.first == id_of(run, state->ref);
    });
    if (count > 0)
      parts.push_back(fmt::format("{} of {}", counted(static_cast<Count>(count), "element"),
                                  run.name(state->ref)));
  }
  return fmt::format("{} comes from {}",
                     element_name(run.name(output.ref), run.array(output.ref).size, output.index),
                     parts.empty() ? "no input" : fmt::to_string(fmt::join(parts, " and ")));
}

}  // namespace

void add_dependence(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const Instant end = instant_at(run, ~0U);
  auto output = chosen_element(subject);
  if (!output) output = default_element(subject);
  if (!output || run.array(output->ref).shared) {
    add_kernel_heading(page, subject, std::nullopt, "Which inputs an output comes from");
    return add_apology(page, "Choose an element of a buffer that the kernel writes.");
  }
  const auto snapshot =
      std::make_shared<const Snapshot>(Snapshot{subject.run, end, arrays_at(run, end)});
  std::vector<const ArrayState*> buffers;
  for (const ArrayState& state : snapshot->arrays) {
    if (!run.array(state.ref).shared) buffers.push_back(&state);
  }
  const Sources sources = sources_of(run, *output);
  add_kernel_heading(page, subject, std::nullopt, summary_of(run, *output, sources, buffers));

  Legend legend(page, 36);
  if (run.flow.cut_short) legend.add_warning("The kernel is too long to follow to its end.");
  legend.add_swatch(output_colour, "the output");
  legend.add_swatch(input_colour, "its inputs");
  if (run.passes.size() > 1) legend.add_swatch(between_colour, "on the way");
  if (run.flow.has_fragments) legend.add_note("Fragments count as wholes.");
  if (!run.followed_all) legend.add_note("Only the block that wrote it was followed.");
  legend.add_note("These are the final values.");

  std::vector<Panel> panels;
  for (const ArrayState* state : buffers) {
    Panel& panel = panels.emplace_back(plain_panel(snapshot, *state, subject.scene.camera));
    panel.colour = [&, id = id_of(run, state->ref)](std::uint64_t index) {
      if (id == id_of(run, output->ref) && index == output->index) return output_colour;
      const auto source = sources.find({id, index});
      if (source == sources.end()) return page.style().surface;
      return source->second ? input_colour : between_colour;
    };
  }
  std::vector<PanelPlace> places = place_panels(panels, page.remaining());
  float spare = page.remaining().size().y;
  for (const PanelPlace& place : places)
    spare = std::min(spare, page.remaining().max.y - place.corner.y - place.outer.y);
  for (PanelPlace& place : places) place.corner.y += spare / 2;
  for (std::size_t i = 0; i < places.size(); ++i) {
    add_panel(page, panels[i], places[i]);
    const auto box = id_of(run, buffers[i]->ref) == id_of(run, output->ref)
                         ? places[i].box_of(output->index)
                         : std::nullopt;
    if (box) page.add_highlight(box->grown(2), 2.5F, box->grown(10));
  }
}

}  // namespace dim3viz
