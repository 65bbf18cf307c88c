#include "views/kernel/array_panels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/numbers.h"
#include "launch/notation.h"
#include "views/kernel/array_settings.h"
#include "views/kernel/kernel_captions.h"

namespace dim3viz {
namespace {

const ArraySummary& summary_of(const KernelRun& run, const ArrayState& state) {
  return run.records[state.ref.pass].summaries[state.ref.array];
}

Thread thread_of(const KernelRun& run, const ArrayState& state, const Toucher& toucher) {
  return thread_at(toucher.block(), toucher.thread,
                   run.passes[state.ref.pass].options.launch.block);
}

/// A launch of which only a sample ran is shown where its followed block was. The padding of rows
/// is left out, unless the launch has touched it.
Extent extent_of(const KernelRun& run, const ArrayState& state, const Camera& camera) {
  const ArraySummary& summary = summary_of(run, state);
  const Size3 size = run.array(state.ref).size;
  const bool follows = camera.focus == Focus::block || camera.focus == Focus::thread ||
                       (camera.focus == Focus::grid && !run.passes[state.ref.pass].trace.complete);
  if (!follows || summary.from.x > summary.to.x || run.array(state.ref).shared) {
    Extent extent = extent_in_view(size, camera);
    if (summary.padding_touched) return extent;
    extent.count.x = std::min(extent.count.x, size.x - summary.padding);
    extent.first.x = std::min(extent.first.x, size.x - summary.padding - extent.count.x);
    return extent;
  }
  Size3 first = summary.from;
  if (rank(size) == 1) first.x -= first.x % warp_size;
  return {first, summary.to - first + std::uint64_t{1}};
}

Link::Target element_target(const KernelRun& run, const ArrayState& state, std::uint64_t index) {
  const TracedArray& array = run.array(state.ref);
  const KernelPass& pass = run.passes[state.ref.pass];
  const ElementState element = state.at(run, index);
  std::string hint = element_name(run.name(state.ref), array.size, index);
  if (element.value) hint += fmt::format(" = {:.7g}", *element.value);
  for (const auto& [what, toucher] : {std::pair{"First read", element.use.first_reader},
                                      {"Last written", element.use.last_writer}}) {
    if (toucher)
      hint += fmt::format("\n{} at {} by {}", what, line_name(*pass.program, toucher.line),
                          describe(thread_of(run, state, toucher), pass.options.launch));
  }
  return {hint,
          {{"buffer", run.name(state.ref)}, {"element", join(unravel(index, array.size), 3, ",")}}};
}

std::string type_of(const TracedArray& array, const ArraySummary& summary) {
  std::string type = (array.shared ? "shared " : "") + array.element.name;
  for (int axis = rank(array.size); axis-- > 0;)
    type += fmt::format("[{}]", array.size[axis] - (axis == 0 ? summary.padding : 0));
  if (summary.padding > 0) type += fmt::format(", padded to {}", array.size.x);
  return array.element.components.size() > 1 ? type + ", first field" : type;
}

bool has_fractions(const KernelRun& run, ArrayRef ref) {
  const TracedArray& array = run.array(ref);
  for (std::uint64_t i = 0; !array.shared && i < array.count(); i += (array.count() >> 8U) | 1U) {
    const double value = array.value_in(run.final_bytes(ref), 0, i).value_or(0);
    if (std::isfinite(value) && value != std::floor(value)) return true;
  }
  return false;
}

/// For all the values that it has in the launch, so that its cells hold still along the timeline.
float number_width_of(const KernelRun& run, const ArrayState& state, const Extent& shown) {
  const ArraySummary& summary = summary_of(run, state);
  if (summary.low > summary.high) return 0;
  const bool fractions = summary.low != std::floor(summary.low) ||
                         summary.high != std::floor(summary.high) || has_fractions(run, state.ref);
  return std::max(number_room(summary.low, fractions, shown),
                  number_room(summary.high, fractions, shown));
}

/// Other parts of a whole program may well have written it.
std::string unwritten_words(const KernelRun& run) {
  return run.question.code->replay ? "not written by this launch" : "never written";
}

template <class Visitor>
void for_each_array(const KernelRun* run, const Visitor& visit) {
  for (unsigned pass = 0; run != nullptr && pass < run->records.size(); ++pass) {
    const std::vector<ArraySummary>& summaries = run->records[pass].summaries;
    for (unsigned i = 0; i < summaries.size(); ++i) visit(ArrayRef{pass, i}, summaries[i]);
  }
}

/// Few accesses are pale, and many dark.
Ramp count_ramp() {
  Ramp ramp;
  for (unsigned i = 0; i < Ramp::size; ++i)
    ramp.stops[i] = ramp_of(ColourMap::magma).at(0.93F - 0.07F * static_cast<float>(i));
  return ramp;
}

}  // namespace

Panel plain_panel(const std::shared_ptr<const Snapshot>& snapshot, const ArrayState& state,
                  const Camera& camera) {
  const KernelRun& run = *snapshot->run;
  const TracedArray& array = run.array(state.ref);
  const Extent shown = extent_of(run, state, camera);
  return {
      .title = run.name(state.ref),
      .type = type_of(array, summary_of(run, state)),
      .size = array.size,
      .shown = shown,
      .label = [&run, &state](std::uint64_t index) { return state.at(run, index).value; },
      .target = [snapshot, &state](
                    std::uint64_t index) { return element_target(*snapshot->run, state, index); },
      .number_width = number_width_of(run, state, shown)};
}

Tinter::Tinter(const Subject& subject, std::shared_ptr<const Snapshot> snapshot, const Style& style,
               const Subject* partner)
    : scene_(&subject.scene),
      snapshot_(std::move(snapshot)),
      run_(subject.run.get()),
      other_(partner != nullptr ? partner->run.get() : nullptr),
      style_(&style) {
  const bool one_block = !snapshot_->instant.whole && run_->records.size() == 1;
  for (std::size_t i = 0; i < run_->records.size(); ++i) {
    const Launch& launch = run_->passes[i].options.launch;
    Grouping by = scene_->kernel.grouping;
    if (other_ != nullptr && by == Grouping::automatic)
      by = std::max(grouping_for(launch, one_block),
                    grouping_for(other_->passes.front().options.launch, one_block));
    colours_.emplace_back(by, launch, one_block);
  }
  // Only the arrays that are drawn decide the range of the counts.
  const std::vector<std::string>& shown = array_settings(*scene_).shown;
  for (const KernelRun* run : {run_, other_}) {
    for_each_array(run, [&](ArrayRef ref, const ArraySummary& summary) {
      if (shown.empty() || std::ranges::count(shown, run->name(ref)) > 0)
        most_accesses_ = std::max(most_accesses_, summary.most_accesses);
    });
  }
  for (const ArrayState& state : snapshot_->arrays) {
    const double part =
        static_cast<double>(product(extent_of(*run_, state, scene_->camera).count)) /
        static_cast<double>(run_->array(state.ref).count());
    const double blocks_in_sight =
        part * static_cast<double>(run_->passes[state.ref.pass].options.launch.blocks());
    if (state.uses != nullptr && blocks_in_sight > 1024 && run_->array(state.ref).count() > 1024)
      colours_[state.ref.pass].blend_blocks();
  }
}

bool Tinter::is_judged(const ArrayState& state) const {
  const ArraySummary& summary = summary_of(*run_, state);
  const TracedArray& array = run_->array(state.ref);
  return state.uses != nullptr && run_->passes[state.ref.pass].trace.complete &&
         summary.read == 0 && !array.read_only && !summary.only_atomics();
}

glm::dvec2 Tinter::range_of(const ArrayState& state) const {
  glm::dvec2 range(summary_of(*run_, state).low, summary_of(*run_, state).high);
  for_each_array(other_, [&](ArrayRef ref, const ArraySummary& summary) {
    if (ref.pass == state.ref.pass && other_->name(ref) == run_->name(state.ref))
      range = {std::min(range.x, summary.low), std::max(range.y, summary.high)};
  });
  return range;
}

Colour Tinter::colour_of(const ArrayState& state, const ElementState& element,
                         glm::dvec2 range) const {
  const TracedArray& array = run_->array(state.ref);
  const ArraySummary& summary = summary_of(*run_, state);
  const Use& use = element.use;
  const Tone tone = scene_->kernel.tone;
  if (is_judged(state) && !use.last_writer) return never_colour;
  if (is_judged(state) && use.rewritten(array) && tone != Tone::count) return twice_colour;
  if (tone == Tone::value) {
    if (!element.value || (summary.is_output() && !use.last_writer)) return style_->surface;
    if (!std::isfinite(*element.value)) return style_->rule;
    const double span = range.y / 2 - range.x / 2;
    return ramp_of(ColourMap::viridis)
        .at(span > 0 ? static_cast<float>((*element.value / 2 - range.x / 2) / span) : 0.5F);
  }
  if (tone == Tone::count) {
    if (use.accesses(array) == 0) return style_->surface;
    return count_ramp().at(static_cast<float>(
        std::log2(use.accesses(array)) / std::log2(std::max<std::uint64_t>(most_accesses_, 2))));
  }
  const bool by_writer = tone == Tone::writer ||
                         (tone == Tone::automatic && summary.written > 0 && !element.reader_now) ||
                         (tone == Tone::automatic && element.written_now);
  const Toucher& toucher =
      by_writer ? use.last_writer : (element.reader_now ? element.reader_now : use.first_reader);
  return toucher ? colours_[state.ref.pass].of(thread_of(*run_, state, toucher)) : style_->surface;
}

std::string Tinter::alarm_of(const ArrayState& state) const {
  const TracedArray& array = run_->array(state.ref);
  const ArraySummary& summary = summary_of(*run_, state);
  const Trace& trace = run_->passes[state.ref.pass].trace;
  std::vector<std::string> parts;
  for (const sim::Fault& fault : trace.faults) {
    if (fault.region != array.region || fault.finding.severity == Severity::note || !parts.empty())
      continue;
    const Code code = fault.finding.code;
    parts.push_back(fmt::format(
        "{} at {}",
        code == Code::out_of_bounds   ? "out of bounds"
        : code == Code::past_the_data ? "past the data"
                                      : name_of(code),
        fault.index < 0 ? fmt::format("[{}]", fault.index)
                        : element_name("", array.size, static_cast<std::uint64_t>(fault.index))));
  }
  if (trace.complete && !array.shared && !array.read_only) {
    if (summary.read == 0 && summary.unwritten > 0 && !summary.only_atomics())
      parts.push_back(grouped(summary.unwritten) + " " + unwritten_words(*run_));
    if (summary.rewritten > 0)
      parts.push_back(grouped(summary.rewritten) + " written twice or more");
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

void Tinter::tint(Panel& panel, const ArrayState& state) const {
  panel.alarm = alarm_of(state);
  const Moment* moment = snapshot_->instant.moment(*run_);
  const bool stepping = moment != nullptr && !moment->accesses.empty() && state.uses == nullptr;
  panel.colour = [this, &state, stepping, range = range_of(state)](std::uint64_t index) {
    const ElementState element = state.at(*run_, index);
    const bool is_spare = !element.use.first_reader && !element.use.last_writer &&
                          summary_of(*run_, state).is_padding(run_->array(state.ref), index);
    const Colour colour = is_spare ? style_->surface : colour_of(state, element, range);
    const bool past =
        stepping && !element.reader_now && !element.written_now && colour != style_->surface;
    return past ? mix(colour, style_->background, 0.6F) : colour;
  };
  if (scene_->kernel.tone != Tone::count) return;
  panel.label = [this, &state](std::uint64_t index) {
    return static_cast<double>(state.at(*run_, index).use.accesses(run_->array(state.ref)));
  };
  panel.number_width =
      number_room(static_cast<double>(summary_of(*run_, state).most_accesses), false, panel.shown);
}

Panel Tinter::thread_panel() const {
  const Instant& instant = snapshot_->instant;
  const TraceOptions& options = run_->passes[instant.pass].options;
  const Launch launch = options.launch;
  const Dim3 block = options.selected->block;
  const bool by_warp = rank(launch.block) == 1 && launch.block.x > warp_size;
  const Size3 size = by_warp ? Size3(warp_size, launch.warps_per_block(), 1) : Size3(launch.block);
  const auto thread = [=](std::uint64_t index) {
    return thread_at(block, std::min(static_cast<unsigned>(index), launch.threads_per_block() - 1),
                     launch.block);
  };
  return {.title = "Threads",
          .type = fmt::format("of {}{}", block_name(block, launch), by_warp ? ", by warp" : ""),
          .size = size,
          .shown = {Size3(0), size},
          .scale = launch.threads_per_block() > warp_size ? 0.38F : 0.5F,
          .colour = [=, this,
                     moment = instant.moment(*run_)](std::uint64_t index) -> std::optional<Colour> {
            if (index >= launch.threads_per_block()) return std::nullopt;
            const bool active = moment != nullptr
                                    ? sim::has(moment->lanes[index / warp_size], index % warp_size)
                                    : instant.whole;
            if (!active) return style_->surface;
            const Tone tone = scene_->kernel.tone;
            return tone == Tone::value || tone == Tone::count
                       ? style_->accent
                       : colours_[instant.pass].of(thread(index));
          },
          .target =
              [=](std::uint64_t index) {
                return Link::Target{
                    fmt::format("Click to see what {} touches", describe(thread(index), launch)),
                    {{"select", print_thread(thread(index))}, {"element", "none"}}};
              }};
}

void Tinter::add_keys(Legend& legend) const {
  const Tone tone = scene_->kernel.tone;
  if (tone == Tone::value) {
    legend.add_ramp("Value", ramp_of(ColourMap::viridis), "least", "most");
  } else if (tone == Tone::count) {
    legend.add_ramp("Accesses", count_ramp(), "1",
                    grouped(std::max<std::uint64_t>(most_accesses_, 2)));
  } else {
    colours_[snapshot_->instant.pass].add_key(legend);
  }
  bool never = false, twice = false;
  for (const ArrayState& state : snapshot_->arrays) {
    if (!is_judged(state)) continue;
    never |= summary_of(*run_, state).unwritten > 0;
    twice |= summary_of(*run_, state).rewritten > 0 && tone != Tone::count;
  }
  if (never) legend.add_swatch(never_colour, unwritten_words(*run_));
  if (twice) legend.add_swatch(twice_colour, "written twice");
}

void Tinter::add_note(Legend& legend) const {
  const Tone tone = scene_->kernel.tone;
  if (tone == Tone::automatic) legend.add_note("Colour: who wrote it last, or else read it first");
  if (tone == Tone::writer || tone == Tone::reader)
    legend.add_note(tone == Tone::writer ? "Colour: who wrote it last"
                                         : "Colour: who read it first");
}

}  // namespace dim3viz
