// The source beside the arrays, at a step of the timeline.

#include <fmt/format.h>
#include <ranges>
#include "base/numbers.h"
#include "views/kernel/array_panels.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/notes.h"
#include "views/kernel/source_column.h"
#include "views/parts/captions.h"

namespace dim3viz {
namespace {

std::string step_words(const KernelRun& run, const Instant& instant, unsigned position,
                       const Track& track) {
  const KernelPass& pass = run.passes[instant.pass];
  const Launch& launch = pass.options.launch;
  const std::string block = block_name(pass.options.selected->block, launch);
  std::string what = "before the launch";
  if (instant.whole) {
    what = pass.trace.timeline.cut_short
               ? fmt::format("the end; the last steps of {} were not recorded", block)
               : "the launch has ended";
  } else if (const Moment* moment = instant.moment(run)) {
    what = fmt::format("{} of {} {} {}", counted(moment->threads(), "thread"), block,
                       moment->barrier ? "at the barrier on" : "on",
                       line_name(*pass.program, moment->line));
    if (launch.blocks() > 1) what += "; other blocks are left out";
  }
  return fmt::format("Step {} of {}: {}", grouped(position), grouped(track.last), what);
}

void add_outline(Page& page, const PanelPlace& place, std::uint64_t index, float width) {
  const auto box = place.box_of(index);
  if (!box) return;
  const Box visible = box->grown(max(glm::vec2(0), (7.0F - box->size()) / 2.0F));
  page.add_highlight(visible, std::min(width, visible.size().x / 5), visible.grown(8));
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
  if (state.written_now.size() <= most_outlines && place.pitch.x >= 9) {
    for (const std::uint64_t index : state.written_now) {
      if (const auto box = place.box_of(index))
        page.add(Rect{.box = box->grown(-1), .colour = page.style().ink, .stroke = 1.5F});
    }
  }
  if (const auto chosen = chosen_element(subject)) {
    if (run.name(chosen->ref) == run.name(state.ref)) add_outline(page, place, chosen->index, 3);
  } else {
    std::set<std::uint64_t> own;
    for (const OwnTouch& touch : touches) {
      if (run.name(touch.ref) == run.name(state.ref) && own.size() < most_outlines)
        own.insert(touch.index);
    }
    for (const std::uint64_t index : own) add_outline(page, place, index, 2.5F);
  }
  add_faults(page, run, state, place);
}

std::optional<glm::vec2> centre_of(const PanelPlace& place, std::uint64_t index) {
  const auto box = place.box_of(index);
  return box ? std::optional(box->centre()) : std::nullopt;
}

/// Callouts point at the elements of the array that the scene names.
void offer_elements(Page& page, const Subject& subject, const ArrayState& state,
                    const PanelPlace& place) {
  const KernelRun& run = *subject.run;
  const std::string& wanted = subject.scene.kernel.buffer;
  if ((run.array(state.ref).shared && wanted.empty()) ||
      run.name(state.ref) != run.name(run.find_array(wanted)))
    return;
  page.locate_element = [=](Size3 element) {
    return all(lessThan(element, place.size)) ? centre_of(place, row_major(element, place.size))
                                              : std::nullopt;
  };
}

void add_threads(Page& page, const Subject& subject, const TraceOptions& options,
                 const Panel& panel, const PanelPlace& place) {
  add_panel(page, panel, place);
  const Launch& launch = options.launch;
  if (subject.selected && contains(launch, *subject.selected))
    add_outline(page, place, id_in_block(launch, *subject.selected), 2.5F);
  page.locate_thread = [=, block = options.selected->block](const Thread& thread) {
    return thread.block == block && contains(launch, thread)
               ? centre_of(place, id_in_block(launch, thread))
               : std::nullopt;
  };
}

void add_counts(Page& page, const Subject& subject, unsigned pass) {
  const Traffic traffic = subject.run->passes[pass].trace.total();
  const std::uint64_t sectors = traffic.global_loads.cost + traffic.global_stores.cost,
                      wavefronts = traffic.shared_loads.cost + traffic.shared_stores.cost;
  if (page.narrow()) {
    add_kernel_heading(page, subject, pass, "Counts are modelled");
    add_statistics(page, {{grouped(sectors), "global sectors"},
                          {grouped(wavefronts), "shared wavefronts"},
                          {grouped(traffic.instructions), "warp instructions"}});
    return;
  }
  add_kernel_heading(
      page, subject, pass,
      fmt::format("Modelled: {}{}", counted(sectors, "global sector"),
                  wavefronts > 0 ? ", " + counted(wavefronts, "shared wavefront") : ""));
}

}  // namespace

void add_buffers(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const Track track = playback_track(run);
  const unsigned position = track.position(subject.scene);
  const Instant instant = instant_at(run, position);
  const auto snapshot =
      std::make_shared<const Snapshot>(Snapshot{subject.run, instant, arrays_at(run, instant)});
  const std::vector<OwnTouch> touches = own_touches(subject, instant);

  add_counts(page, subject, instant.pass);
  add_track(page, track, position, step_words(run, instant, position, track));
  Legend legend(page, 32);
  const Box spare = add_source_column(page, subject, instant, touches);

  const Tinter tinter(subject, snapshot, page.style());
  std::vector<Panel> panels;
  panels.reserve(snapshot->arrays.size() + 1);
  for (const ArrayState& state : snapshot->arrays) panels.push_back(tinter.array_panel(state));
  // The threads go under the source if they can be told apart there.
  const Panel threads = tinter.thread_panel();
  auto thread_places = spare.empty() ? std::vector<PanelPlace>() : place_panels({threads}, spare);
  const bool among_arrays =
      !page.narrow() && (thread_places.empty() || thread_places[0].pitch.y < 8);
  if (among_arrays) panels.push_back(threads);
  const std::vector<PanelPlace> places = place_panels(panels, page.remaining());
  for (std::size_t i = 0; i < std::min(places.size(), snapshot->arrays.size()); ++i) {
    add_panel(page, panels[i], places[i]);
    add_marks(page, subject, snapshot->arrays[i], places[i], touches);
    offer_elements(page, subject, snapshot->arrays[i], places[i]);
  }
  if (among_arrays)
    thread_places.assign(places.begin() + static_cast<std::ptrdiff_t>(
                                              std::min(places.size(), snapshot->arrays.size())),
                         places.end());
  page.locate_thread = [](const Thread&) { return std::nullopt; };
  if (!thread_places.empty())
    add_threads(page, subject, run.passes[instant.pass].options, threads, thread_places[0]);

  if (places.size() < snapshot->arrays.size())
    legend.add_warning(counted(snapshot->arrays.size() - places.size(), "array") + " left out");
  if (std::ranges::any_of(places | std::views::take(snapshot->arrays.size()), &PanelPlace::sampled))
    legend.add_note("Zoom in to see every element.");
  tinter.add_keys(legend);
}

}  // namespace dim3viz
