// The source beside the arrays, at a step of the timeline.

#include <fmt/format.h>
#include <ranges>
#include "base/numbers.h"
#include "scene/feeding.h"
#include "views/kernel/array_marks.h"
#include "views/kernel/array_settings.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/notes.h"
#include "views/kernel/source_column.h"
#include "views/parts/captions.h"

namespace dim3viz {
namespace {

/// All the rims go under all the lines, so that neighbours that are tiny join up.
void add_outlines(Page& page, const PanelPlace& place, const std::set<std::uint64_t>& indices,
                  float most) {
  for (const bool rim : {true, false}) {
    for (const std::uint64_t index : indices) {
      const auto box = place.box_of(index);
      if (!box) continue;
      const Box visible = box->grown(max(glm::vec2(0), (7.0F - box->size()) / 2.0F));
      page.add(Rect{.box = visible,
                    .colour = rim ? page.style().background : page.style().ink,
                    .radius = 1,
                    .stroke = std::min(most, visible.size().x / 5) + (rim ? 2.0F : 0.0F)});
    }
  }
}

/// A ring round the element, or a bar at the end of the array that was overrun.
void add_faults(Page& page, const KernelRun& run, const ArrayState& state,
                const PanelPlace& place) {
  const TracedArray& array = run.array(state.ref);
  for (const sim::Fault& fault : run.passes[state.ref.pass].trace.faults) {
    if (fault.region != array.region || fault.finding.severity == Severity::note) continue;
    const auto last = static_cast<std::int64_t>(array.count()) - 1;
    const auto box =
        place.box_of(static_cast<std::uint64_t>(std::clamp<std::int64_t>(fault.index, 0, last)));
    if (!box) continue;
    const Colour colour = hex(0xe0141c);
    if (fault.index < 0 || fault.index > last) {
      const glm::vec2 middle(fault.index < 0 ? box->min.x : box->max.x + 8, box->centre().y);
      page.add(Rect{.box = Box{middle, middle}.grown(
                        {fault.index < 0 ? 3 : 6, std::max(8.0F, box->size().y / 2)}),
                    .colour = colour,
                    .radius = 2});
      continue;
    }
    const Box ring = box->grown(max(glm::vec2(2), (18.0F - box->size()) / 2.0F));
    page.add(Rect{.box = ring, .colour = page.style().background, .radius = 6, .stroke = 6});
    page.add(Rect{.box = ring, .colour = colour, .radius = 6, .stroke = 3.5F});
  }
}

void add_marks(Page& page, const Subject& subject, const ArrayState& state, const PanelPlace& place,
               const std::vector<OwnTouch>& touches) {
  constexpr std::size_t most_outlines = 600;
  const KernelRun& run = *subject.run;
  if (state.written_now.size() <= most_outlines && place.pitch.y >= 16) {
    for (const std::uint64_t index : state.written_now) {
      if (const auto box = place.box_of(index))
        page.add(Rect{.box = box->grown(-1), .colour = page.style().ink, .stroke = 1.5F});
    }
  }
  if (const auto chosen = chosen_element(subject)) {
    if (run.name(chosen->ref) == run.name(state.ref)) add_outlines(page, place, {chosen->index}, 3);
  } else {
    std::set<std::uint64_t> own;
    for (const OwnTouch& touch : touches) {
      if (run.name(touch.ref) == run.name(state.ref) && own.size() < most_outlines)
        own.insert(touch.index);
    }
    add_outlines(page, place, own, 2.5F);
  }
  add_faults(page, run, state, place);
}

void add_threads(Page& page, const Subject& subject, const TraceOptions& options,
                 const Panel& panel, const PanelPlace& place) {
  add_panel(page, panel, place);
  const Launch& launch = options.launch;
  if (subject.selected && contains(launch, *subject.selected))
    add_outlines(page, place, {id_in_block(launch, *subject.selected)}, 2.5F);
  page.locate_thread = [=, block = options.selected->block](const Thread& thread) {
    return thread.block == block && contains(launch, thread)
               ? place.centre_of(id_in_block(launch, thread))
               : std::nullopt;
  };
}

/// The elements of global memory that were read, and that were written or updated.
std::array<std::uint64_t, 2> global_accesses(const PassRecord& record) {
  std::array<std::uint64_t, 2> counts{};
  for (std::size_t i = 0; i < record.usage.size(); ++i) {
    if (record.arrays[i].shared) continue;
    const std::uint64_t each = record.arrays[i].element.size;
    record.usage[i].elements.for_each([&](std::uint64_t, const Use& use) {
      counts[0] += ceil_div<std::uint64_t>(use.first_reader.bytes, each);
      counts[1] += ceil_div<std::uint64_t>(use.last_writer.bytes, each);
    });
  }
  return counts;
}

void add_counts(Page& page, const Subject& subject, unsigned pass) {
  const Traffic traffic = subject.run->passes[pass].trace.total();
  const std::uint64_t sectors = traffic.global_loads.cost + traffic.global_stores.cost,
                      wavefronts = traffic.shared_loads.cost + traffic.shared_stores.cost;
  // Two steps of one run have no counts to compare.
  if (!page.narrow() || (page.partner != nullptr && page.partner->run == subject.run))
    return add_kernel_heading(
        page, subject, pass,
        fmt::format("Modelled: {}{}", counted(sectors, "global sector"),
                    wavefronts > 0 ? ", " + counted(wavefronts, "shared wavefront") : ""));
  add_kernel_heading(page, subject, pass, "Counts are modelled");

  if (subject.scene.kernel.tone == Tone::count) {
    const auto [reads, writes] = global_accesses(subject.run->records[pass]);
    return add_statistics(
        page, {{grouped(reads), "global reads"}, {grouped(writes), "global writes and atomics"}});
  }
  add_statistics(page, {{grouped(sectors), "global sectors"},
                        {grouped(wavefronts), "shared wavefronts"},
                        {grouped(traffic.instructions), "warp instructions"}});
}

std::string repeat_words(const KernelRun& run, unsigned position, const Track& track) {
  if (position > run.turn)
    return fmt::format("Step {} of {} did not end, so no more ran", grouped(run.turn),
                       grouped(track.last));
  return fmt::format(
      "Step {} of {}: {}", grouped(position), grouped(track.last),
      position == 0 ? "before the first launch" : "the buffers as this launch has left them");
}

/// The threads go under the source if they can be told apart there.
std::optional<PanelPlace> place_under_source(const Panel& threads, const Box& spare) {
  const auto places = spare.empty() ? std::vector<PanelPlace>() : place_panels({threads}, spare);
  return !places.empty() && places[0].pitch.y >= 8 ? std::optional(places[0]) : std::nullopt;
}

}  // namespace

void add_buffers(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const Track track = kernel_track(subject);
  const unsigned position = track.position(subject.scene);
  // Each step of a repeated call is a run of its own, which is shown at its end.
  const bool repeats = plays_steps(subject.scene);
  const Instant instant = instant_at(run, repeats && position > 0 ? ~0U : position);
  const auto snapshot =
      std::make_shared<const Snapshot>(Snapshot{subject.run, instant, arrays_at(run, instant)});
  const std::vector<OwnTouch> touches = own_touches(subject, instant);

  add_counts(page, subject, instant.pass);
  add_track(
      page, track, position,
      repeats ? repeat_words(run, position, track) : instant_words(run, instant, position, track));
  Legend legend(page, 32);
  const Box spare = add_source_column(page, subject, instant, touches);

  const Tinter tinter(subject, snapshot, page.style(), kernel_partner(page, subject));
  ArrayBoard board = board_of(page, subject, snapshot, instant.pass);
  const std::size_t arrays = board.states.size();
  for (std::size_t i = 0; i < arrays; ++i) tinter.tint(board.panels[i], *board.states[i]);
  tint_banks(board, subject, page.style());
  tint_differences(board, subject, instant, page.style());
  Panel threads = tinter.thread_panel();
  auto thread_place = place_under_source(threads, spare);
  if (!thread_place && !page.narrow() && array_settings(subject.scene).shown.empty()) {
    threads.has_axes = !board.is_product;
    board.panels.push_back(threads);
  }
  const std::vector<PanelPlace> places = place_panels(page, board);
  if (places.size() > arrays) thread_place = places.back();
  const std::size_t drawn = std::min(places.size(), arrays);

  if (!board.warning.empty()) legend.add_warning(board.warning);
  if (drawn < arrays) legend.add_warning(counted(arrays - drawn, "array") + " left out");
  for (std::size_t i = 0; i < drawn; ++i) add_panel(page, board.panels[i], places[i]);
  add_differences(page, subject, board, places, instant, legend);
  if (std::ranges::any_of(places | std::views::take(drawn), &PanelPlace::sampled))
    legend.add_note("Zoom in to see every element.");
  const bool has_banks = add_bank_keys(board, subject, legend);
  if (!has_banks || drawn > 1) tinter.add_keys(legend);
  add_block_boundaries(page, subject, board, places, legend);
  add_product_marks(page, board, places, instant, legend);
  if (!has_banks) tinter.add_note(legend);
  for (std::size_t i = 0; i < drawn; ++i) {
    add_marks(page, subject, *board.states[i], places[i], touches);
    offer_elements(page, subject, *board.states[i], places[i]);
  }
  page.locate_thread = [](const Thread&) { return std::nullopt; };
  if (thread_place)
    add_threads(page, subject, run.passes[instant.pass].options, threads, *thread_place);
}

}  // namespace dim3viz
