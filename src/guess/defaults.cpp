#include "guess/defaults.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

constexpr int most_rehearsals = 8;

/// Its fill stays. False if it had that size.
bool resize(Argument& argument, Size3 size) {
  PointerValue value(argument.value);
  value.buffer.replace(0, value.size().size(), join(size, rank(size), "x"));
  return std::exchange(argument.value, value.text()) != value.text();
}

/// Of a buffer whose size is one number in the source or in a recording.
std::optional<std::uint64_t> count_read(const Argument& argument) {
  if (!argument.is_from_host() || argument.input.kind != ptx::Input::buffer || argument.input.image)
    return std::nullopt;
  return to_number<std::uint64_t>(PointerValue(argument.value).size());
}

bool same_values(const Plan& one, const Plan& other) {
  return std::ranges::equal(one.arguments, other.arguments, {}, &Argument::value, &Argument::value);
}

}  // namespace

Defaults::Defaults(Plan& plan, Rig& rig)
    : rig_(&rig), evidence_(plan), reach_(plan.options.launch.reach()) {
  for (const Argument& argument : plan.arguments) {
    if (argument.grows && !plan.options.data && !argument.input.image &&
        PointerValue(argument.value).size() == join(reach_, rank(reach_), "x"))
      shapeless_.insert(argument.input.name);
  }
  Plan rehearsed = plan;
  first_ = rehearse(plan, rig, script_);
  reshape(plan.arguments);
  // A buffer that was too small has not shown all of its footprint.
  const bool overran = std::ranges::any_of(first_.buffers, [&](const Buffer& buffer) {
    return extent_needed(buffer, first_.faults) > 0;
  });
  if (overran && first_.finished && !same_values(plan, rehearsed)) {
    rehearsed = plan;
    first_ = rehearse(plan, rig, script_);
    reshape(plan.arguments);
  }
  Plan filled = plan;
  fill_inputs(filled.arguments, first_, Filling::telling);
  if (same_values(filled, rehearsed) && !grow(filled.arguments, first_.buffers, first_.faults)) {
    rehearsal_ = first_;
  } else {
    choose_fills(plan);
  }
}

Footprint Defaults::footprint_of(const Buffer& buffer, std::uint64_t extent) const {
  Footprint footprint = first_.footprints.at(buffer.input.name);
  footprint.extent = extent;
  return footprint;
}

std::optional<EvidentSize> Defaults::overshot(const Argument& argument,
                                              const Footprint& footprint) const {
  // Under a grid that falls short, an image with several channels can end anywhere.
  const auto is_one_channel = [&](const auto& other) {
    const std::uint64_t pixels = other.second.extent;
    return other.first != argument.input.name && pixels > 1 && footprint.extent % pixels == 0 &&
           footprint.extent / pixels >= 2 && footprint.extent / pixels <= 4;
  };
  auto evident = evidence_.overshot(argument, footprint);
  if (evident && rank(reach_) > 1 && any(lessThan(reach_, evident->shape)) &&
      std::ranges::any_of(first_.footprints, is_one_channel))
    return std::nullopt;
  return evident;
}

Shaper Defaults::shaper(const std::vector<Argument>& arguments) const {
  std::uint64_t longest = 0;
  for (const auto& [name, footprint] : first_.footprints)
    longest = std::max(longest, footprint.extent);
  return {arguments, reach_, longest};
}

void Defaults::reshape(std::vector<Argument>& arguments) const {
  const Shaper shapes = shaper(arguments);
  for (Argument& argument : arguments) {
    // An allocation states only a count, which may be that of a matrix.
    if (const auto count = count_read(argument)) {
      const Size3 shape =
          shapes.shape_for({*count, first_.footprints.at(argument.input.name).first});
      if (product(shape) == *count) resize(argument, shape);
    }
    if (!shapeless_.contains(argument.input.name)) continue;
    const Footprint& footprint = first_.footprints.at(argument.input.name);
    Size3 shape = reach_;
    if (const auto evident = overshot(argument, footprint)) {
      shape = evident->shape;
    } else if (!first_.finished) {
      shape = shapes.shape_so_far(footprint.extent);
    } else if (footprint.extent > 0) {
      shape = shapes.shape_for(footprint);
    }
    if (product(shape) * argument.input.element.size <= largest_default_buffer)
      resize(argument, shape);
  }
}

/// Enlarges each buffer whose size is a guess and that was overrun, unless that would make it fit a
/// mistake. False if there is none.
bool Defaults::grow(std::vector<Argument>& arguments, std::span<const Buffer> buffers,
                    std::span<const sim::Fault> faults) const {
  bool grown = false;
  for (Argument& argument : arguments) {
    const std::string& name = argument.input.name;
    const auto buffer =
        std::ranges::find(buffers, name, [](const Buffer& each) { return each.input.name; });
    const std::uint64_t extent = buffer == buffers.end() ? 0 : extent_needed(*buffer, faults);
    if (!argument.grows || extent == 0) continue;
    const Footprint footprint = footprint_of(*buffer, extent);
    Size3 shape(extent, 1, 1);
    if (const auto evident = overshot(argument, footprint);
        evident && product(evident->shape) >= product(buffer->size)) {
      if (product(evident->shape) == product(buffer->size)) continue;
      shape = evident->shape;
    } else if (shapeless_.contains(name)) {
      shape = shaper(arguments).shape_for(footprint);
    }
    grown |= resize(argument, shape);
  }
  return grown;
}

Rehearsal Defaults::rehearse_with(Plan& plan, Filling filling) {
  for (int rehearsals = 1;; ++rehearsals) {
    fill_inputs(plan.arguments, first_, filling);
    Rehearsal rehearsal = rehearse(plan, *rig_, script_);
    // A block that never ends may never stop growing its buffers either.
    if (rehearsals == most_rehearsals || !rehearsal.finished ||
        !grow(plan.arguments, rehearsal.buffers, rehearsal.faults))
      return rehearsal;
  }
}

/// The most telling ones that do not lead the kernel astray.
void Defaults::choose_fills(Plan& plan) {
  const Plan unfilled = plan;
  const Rehearsal telling = rehearse_with(plan, Filling::telling);
  rehearsal_ = telling;
  filling_ = Filling::telling;
  for (const Filling filling : {Filling::gentle, Filling::zeros, Filling::ones}) {
    if (mishaps_in(rehearsal_) == 0) return;
    Plan other = plan;
    fill_inputs(other.arguments, first_, filling);
    if (same_values(other, plan)) continue;
    other = unfilled;
    Rehearsal rehearsal = rehearse_with(other, filling);
    if (mishaps_in(rehearsal) >= mishaps_in(rehearsal_) || !cures(rehearsal, filling, telling))
      continue;
    plan = std::move(other);
    rehearsal_ = std::move(rehearsal);
    filling_ = filling;
  }
}

bool Defaults::revise(Plan& plan, const Trace& trial) {
  const Plan tried = plan;
  if (trial.blocks_run == trial.blocks_chosen &&
      grow(plan.arguments, trial.state.buffers, trial.faults)) {
    fill_inputs(plan.arguments, first_, filling_);
    return true;
  }
  const std::size_t known = script_.suspects.size();
  for (const sim::Fault& fault : trial.faults) {
    const Dim3 block = fault.site.thread.block;
    if (is_mishap(fault) && fault.site.grid == 0 &&
        std::ranges::count(rehearsal_.blocks, block, &Rehearsal::Block::index) == 0 &&
        std::ranges::count(script_.suspects, block) == 0)
      script_.suspects.push_back(block);
  }
  if (script_.suspects.size() == known ||
      std::ranges::none_of(plan.arguments, &Argument::lacks_fill))
    return false;
  choose_fills(plan);
  return !same_values(plan, tried);
}

void Defaults::ask_for_sizes(const Plan& plan, Trace& trace) const {
  for (const Buffer& buffer : trace.state.buffers) {
    const Argument& argument = argument_named(plan.arguments, buffer.input.name);
    const std::uint64_t extent = extent_needed(buffer, trace.faults);
    if (!argument.grows || extent == 0) continue;
    const auto evident = overshot(argument, footprint_of(buffer, extent));
    if (!evident || product(evident->shape) != product(buffer.size)) continue;
    const std::string& name = buffer.input.name;
    Size3 rows = buffer.size;
    const int last = rank(rows) - 1;
    rows[last] = 1;
    rows[last] = ceil_div(extent, static_cast<std::uint64_t>(product(rows)));
    const std::string larger = join(rows, last + 1, "x");
    const std::string fill = argument.lacks_fill ? "" : ":" + PointerValue(argument.value).fill();
    for (sim::Fault& fault : trace.faults) {
      Finding& finding = fault.finding;
      if (fault.region != buffer.region || finding.code != Code::out_of_bounds || fault.lead > 0)
        continue;
      finding = {
          Severity::warning, Code::past_the_data,
          fmt::format("At {}, {} uses {}[{}], past the {} that {} suggests.",
                      plan.program->place(fault.site.line),
                      fault.site.grid == 0 ? sim::describe(fault.site.thread, plan.options.launch)
                                           : "a child grid",
                      name, fault.index, counted(product(buffer.size), "element"), evident->source),
          fmt::format(
              "Correct the index or its guard. If the buffer really is larger, give its size, as "
              "in --arg {0}={1}{2}.",
              name, larger, fill)};
    }
  }
  std::ranges::stable_sort(trace.faults, {},
                           [](const sim::Fault& fault) { return fault.finding.severity; });
}

}  // namespace dim3viz
