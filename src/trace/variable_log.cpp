#include "trace/variable_log.h"

#include "sim/warp.h"

namespace dim3viz {
namespace {

using sim::Mask;

std::uint64_t bits_at(std::span<const std::byte> bytes, std::uint64_t offset, unsigned size) {
  std::uint64_t bits = 0;
  if (offset + size <= bytes.size()) std::memcpy(&bits, &bytes[offset], size);
  return bits;
}

/// The bytes of one of the current function's parameters.
std::span<const std::byte> parameter_bytes(const sim::Warp& warp, unsigned lane,
                                           std::uint64_t number) {
  const sim::Program& program = warp.block.program;
  if (const auto kernel = program.kernels.find(warp.frame.routine); kernel != program.kernels.end())
    return warp.block.memory.bytes(kernel->second.first_parameter + static_cast<unsigned>(number));
  const sim::Span span = program.routines[warp.frame.routine].signature.arguments[number];
  return std::span(warp.local[lane]).subspan(warp.frame.local_start + span.offset, span.size);
}

}  // namespace

const VariableLog* variable_log(const Trace& trace) {
  for (const VariableRecorder* recorder : trace.recorded<VariableRecorder>()) {
    if (!recorder->log.warps.empty()) return &recorder->log;
  }
  return nullptr;
}

void VariableRecorder::entered(const sim::Block& block) {
  taken_ = {};
  following_ = block.grid == 0 && block.index == wanted_;
  if (!following_) return;
  warps_.resize(block.launch.warps_per_block());
  log.warps.resize(warps_.size());
}

void VariableRecorder::executed(const sim::Stretch& stretch) {
  finish_step();
  ++warps_[stretch.warp].stretches;
}

void VariableRecorder::stepping(const sim::Warp& warp, const sim::Step& step, Mask lanes) {
  finish_step();
  if (only_) lanes &= *only_ / warp_size == warp.index ? sim::bit(*only_ % warp_size) : 0;
  if (lanes == 0) return;
  const auto index = static_cast<unsigned>(&step - warp.block.program.steps.data());
  Followed& followed = warps_[warp.index];
  const unsigned zone = log.plan->places[index].zone;
  if (zone != followed.zone || warp.frame.depth != followed.depth ||
      (lanes & ~followed.lanes) != 0) {
    change_scope(warp, index, lanes);
    followed.zone = zone;
    followed.depth = warp.frame.depth;
    followed.lanes = lanes;
  }
  taken_ = {&warp, index, lanes};
  if (step.role != sim::Step::store) return;
  for (const sim::Slot slot : step.in)
    taken_.undefined |= warp.undefined.lanes_of(warp.frame, slot);
}

void VariableRecorder::change_scope(const sim::Warp& warp, unsigned step, Mask lanes) {
  const VariablePlan& plan = *log.plan;
  const sim::Frame& frame = warp.frame;
  std::vector<Open>& all = warps_[warp.index].open;
  const auto in_scope = [&](unsigned variable) {
    return plan.variables[variable].first_step <= step && step < plan.variables[variable].end_step;
  };
  const auto move = [&](Open& open, Change::Kind kind, Mask moving) {
    open.lanes ^= moving;
    add(warp.index, {.kind = kind,
                     .depth = static_cast<std::uint16_t>(open.depth),
                     .variable = open.variable,
                     .lanes = moving});
  };
  for (Open& open : all) {
    if (open.depth > frame.depth || (open.depth == frame.depth && !in_scope(open.variable)))
      move(open, Change::leaves, open.lanes & lanes);
  }
  std::erase_if(all, [](const Open& open) { return open.lanes == 0; });
  for (unsigned variable = plan.first_variable[frame.routine];
       variable < plan.first_variable[frame.routine + 1]; ++variable) {
    if (!in_scope(variable)) continue;
    auto open = std::ranges::find_if(all, [&](const Open& each) {
      return each.variable == variable && each.depth == frame.depth &&
             each.local_start == frame.local_start;
    });
    if (open == all.end()) open = all.insert(open, {variable, frame.depth, frame.local_start});
    move(*open, Change::enters, lanes & ~open->lanes);
  }
}

void VariableRecorder::finish_step() {
  if (taken_.warp == nullptr) return;
  const VariablePlan& plan = *log.plan;
  const sim::Step& step = taken_.warp->block.program.steps[taken_.step];
  for (unsigned i = plan.places[taken_.step].first_set; i < plan.places[taken_.step + 1].first_set;
       ++i)
    assign(plan.sets[i]);
  if (step.role == sim::Step::store &&
      (step.space == sim::Space::generic || step.space == sim::Space::local))
    store(step);
  taken_.warp = nullptr;
}

void VariableRecorder::assign(const VariablePlan::Set& set) {
  using enum ptx::Assignment::Source;
  const sim::Warp& warp = *taken_.warp;
  const NamedVariable& variable = log.plan->variables[set.variable];
  const auto slot = static_cast<sim::Slot>(set.value);
  const bool is_lost = set.source == lost || (set.source == local && !variable.frame_offset);
  Change change{
      .kind = is_lost                  ? Change::lost
              : set.source == restated ? Change::restated
                                       : Change::set,
      .depth = static_cast<std::uint16_t>(warp.frame.depth),
      .variable = set.variable,
      .line = set.line,
      .lanes = taken_.lanes,
      .undefined = set.source <= restated ? warp.undefined.lanes_of(warp.frame, slot) : 0};
  for (const ptx::Part& part : variable.parts) {
    const auto read = [&](unsigned lane) -> std::uint64_t {
      if (set.source <= restated)
        return warp.in(slot)[lane] & (part.type == ptx::pred ? 1 : ~std::uint64_t{0});
      if (set.source == parameter)
        return bits_at(parameter_bytes(warp, lane, set.value), part.offset, part.type.size);
      if (set.source == constant || is_lost) return set.value;
      return bits_at(warp.local[lane],
                     warp.frame.local_start + *variable.frame_offset + part.offset, part.type.size);
    };
    Values values{};
    for (const unsigned lane : sim::Lanes{change.lanes})
      values[lane] = sim::extended(read(lane), part.type.size, false);
    add(warp.index, change, values);
    ++change.part;
  }
}

/// Through a pointer, a function may set the variables of any of its callers.
void VariableRecorder::store(const sim::Step& step) {
  using sim::address::Local;
  const sim::Warp& warp = *taken_.warp;
  const ptx::SourceLine line = warp.block.program.lines[warp.line];
  const unsigned size = step.type.size * step.components;
  Values places{};
  Mask local = 0;
  for (const unsigned lane : sim::Lanes{taken_.lanes}) {
    const std::uint64_t address = warp.in(step.base)[lane] + step.number;
    if (!Local::holds(address)) continue;
    // A store that misses its variable faults, and changes nothing.
    const Local named = Local::of(address);
    const std::vector<sim::LocalObject>& objects = warp.block.program.locals;
    if (named.object != 0 && (named.object >= objects.size() || address < named.first() ||
                              address + size > named.first() + objects[named.object].span.size))
      continue;
    places[lane] = Local::place_of(address);
    local |= sim::bit(lane);
  }
  if (local == 0) return;
  for (const Open& open : warps_[warp.index].open) {
    const NamedVariable& variable = log.plan->variables[open.variable];
    if (!variable.frame_offset) continue;
    const bool is_passed =
        variable.is_parameter && line.number < variable.line && open.depth == warp.frame.depth;
    Change change{.depth = static_cast<std::uint16_t>(open.depth),
                  .variable = open.variable,
                  .line = is_passed ? variable.line : line.number,
                  .undefined = taken_.undefined};
    for (const ptx::Part& part : variable.parts) {
      const std::uint64_t start = open.local_start + *variable.frame_offset + part.offset;
      Values values{};
      change.lanes = 0;
      for (const unsigned lane : sim::Lanes{local & open.lanes}) {
        if (places[lane] >= start + part.type.size || places[lane] + size <= start) continue;
        change.lanes |= sim::bit(lane);
        values[lane] = bits_at(warp.local[lane], start, part.type.size);
      }
      add(warp.index, change, values);
      ++change.part;
    }
  }
}

void VariableRecorder::add(unsigned warp, Change change, const Values& values) {
  if (change.lanes == 0) return;
  if (changes_ == VariableLog::most_changes || log.values.size() >= VariableLog::most_values)
    return add_ending(warp, change, values);
  change.stretch = warps_[warp].stretches;
  change.first_value = static_cast<unsigned>(log.values.size());
  if (change.kind >= Change::set) {
    const std::uint64_t first = values[sim::first_of(change.lanes)];
    change.uniform = (change.lanes &
                      sim::lanes_where([&](unsigned lane) { return values[lane] != first; })) == 0;
    for (const unsigned lane : sim::Lanes{change.lanes}) {
      log.values.push_back(values[lane]);
      if (change.uniform) break;
    }
  }
  log.warps[warp].changes.push_back(change);
  ++changes_;
}

/// Each part of a variable has one last change, which is kept up to date.
void VariableRecorder::add_ending(unsigned warp, const Change& change, const Values& values) {
  VariableLog::Warp& own = log.warps[warp];
  own.full_from = std::min(own.full_from, warps_[warp].stretches);
  if (change.kind < Change::set || !log.plan->variables[change.variable].lasts) return;
  const auto [known, is_new] =
      warps_[warp].endings.try_emplace({change.variable, change.part}, own.changes.size());
  if (is_new) {
    own.changes.push_back({.part = change.part,
                           .variable = change.variable,
                           .stretch = VariableLog::the_end - 1,
                           .first_value = static_cast<unsigned>(log.values.size())});
    log.values.resize(log.values.size() + warp_size);
  }
  Change& ending = own.changes[known->second];
  Values merged = values;
  for (const unsigned lane : sim::Lanes{ending.lanes & ~change.lanes})
    merged[lane] = log.value(ending, lane);
  ending.lanes |= change.lanes;
  ending.undefined = (ending.undefined & ~change.lanes) | (change.undefined & change.lanes);
  ending.line = change.line;
  if (change.kind == Change::lost) ending.kind = Change::lost;
  unsigned next = ending.first_value;
  for (const unsigned lane : sim::Lanes{ending.lanes}) log.values[next++] = merged[lane];
}

}  // namespace dim3viz
