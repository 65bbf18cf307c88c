#include "ptx/variables.h"
#include "sim/analysis.h"

namespace dim3viz::sim {
namespace {

/// How a function uses one register. Places are steps.
struct Usage {
  unsigned results = 0, sources = 0;
  unsigned set_at = 0, first_read = nowhere, last_read = 0;
  bool pinned = false;  ///< It must keep its number and be set where the code says.
  bool invariant = false;
};

std::vector<Usage> usage_of(const Body& body) {
  std::vector<Usage> usage(body.routine.registers);
  for (unsigned i = 0; i < body.steps.size(); ++i) {
    const Step& step = body.steps[i];
    body.for_each_source(step, [&](Slot slot) {
      Usage& used = usage[slot];
      ++used.sources;
      used.first_read = std::min(used.first_read, i);
      used.last_read = i;
    });
    body.for_each_result(step, [&](Slot slot) {
      ++usage[slot].results;
      usage[slot].set_at = i;
      usage[slot].pinned |= step.guarded || step.has_operands;
    });
  }
  for (const Slot slot : body.routine.unset_registers) usage[slot].pinned = true;
  return usage;
}

bool reads_parameter(const Program& program, const Step& step) {
  if (step.role != Step::load || step.space != Space::parameter || step.base >= 0) return false;
  const std::uint64_t address = program.constants[~step.base][0] + step.number,
                      size = std::uint64_t{step.type.size} * step.components;
  const Kernel& kernel = program.kernels.rbegin()->second;
  const std::uint64_t index =
      (address >> address::slot_bits) - address::first_region_slot - kernel.first_parameter;
  if (index >= kernel.parameters.size()) return false;
  const std::uint64_t offset = address - address::of_region(kernel.first_parameter + index);
  return offset < kernel.parameters[index].size && offset % size == 0 &&
         offset + size <= kernel.parameters[index].size;
}

/// For each step, whether a segment can leave it out.
std::vector<std::uint8_t> find_spare_steps(const Body& body, std::vector<Usage>& usage,
                                           bool is_kernel) {
  std::vector<std::uint8_t> spare(body.steps.size());
  for (unsigned i = 0; i < body.steps.size(); ++i) {
    const Step& step = body.steps[i];
    if (!step.is_pure() && !(is_kernel && reads_parameter(body.program, step))) continue;
    bool idle = true, invariant = is_kernel;
    body.for_each_source(step, [&](Slot slot) { invariant &= usage[slot].invariant; });
    body.for_each_result(step, [&](Slot slot) {
      if (usage[slot].sources == 0) return;
      idle = false;
      invariant &= usage[slot].results == 1 && !usage[slot].pinned;
    });
    spare[i] = std::uint8_t{idle || invariant};
    if (idle || !invariant) continue;
    body.for_each_result(step, [&](Slot slot) { usage[slot].invariant = true; });
    body.routine.invariants.push_back(step);
  }
  return spare;
}

/// A variable may take its value from a register long after that was set.
void pin_variables(const ptx::Function& function, std::vector<Usage>& usage) {
  const auto pin = [&](const ptx::Assignment& assignment) {
    if (assignment.source <= ptx::Assignment::restated &&
        !sets_register(function.body[assignment.instruction], assignment.value))
      usage[assignment.value].pinned = true;
  };
  for (const ptx::SourceVariable& variable : function.named->variables) {
    std::ranges::for_each(variable.assignments, pin);
    if (variable.unplaced) pin(*variable.unplaced);
  }
}

void reuse_registers(const Body& body, const std::vector<unsigned>& segments,
                     std::vector<Usage>& usage) {
  for (const Step& step : body.steps) {
    // While lanes wait at a step, others may run the same code.
    if (step.has_operands || step.flow == Flow::collective || step.flow == Flow::barrier ||
        step.flow == Flow::partial_barrier)
      body.for_each_source(step, [&](Slot slot) { usage[slot].pinned = true; });
  }
  if (body.routine.function != nullptr) pin_variables(*body.routine.function, usage);
  std::vector<Slot> renamed(usage.size(), -1), free;
  for (unsigned i = 0; i < body.steps.size(); ++i) {
    Step& step = body.steps[i];
    const unsigned end = *std::ranges::upper_bound(segments, i);
    std::vector<Slot> ending;
    const auto rename = [&](Slot& slot) {
      if (slot < 0 || renamed[slot] < 0) return;
      if (usage[slot].last_read == i && std::ranges::count(ending, renamed[slot]) == 0)
        ending.push_back(renamed[slot]);
      slot = renamed[slot];
    };
    std::ranges::for_each(step.in, rename);
    rename(step.base);
    if (step.guarded) rename(step.guard);
    for (Slot& slot : step.out) {
      if (slot < 0) continue;
      const Usage& used = usage[slot];
      if (used.results != 1 || used.sources == 0 || used.pinned || used.invariant ||
          used.first_read <= i || used.last_read >= end)
        continue;
      if (free.empty()) free.push_back(slot);
      slot = renamed[slot] = free.back();
      free.pop_back();
      if (&slot == step.out.data()) step.spare_lanes = all_lanes;
    }
    free.insert(free.end(), ending.begin(), ending.end());
  }
  if (body.routine.function != nullptr) body.routine.slot_of = std::move(renamed);
}

}  // namespace

std::vector<unsigned> Body::successors(unsigned index) const {
  const Step& step = steps[index];
  if (step.flow == Flow::leave || step.flow == Flow::exit)
    return {static_cast<unsigned>(steps.size())};
  std::vector<unsigned> next;
  if (step.flow == Flow::table) {
    for (const unsigned target : program.tables[step.target])
      next.push_back(target - routine.start);
  } else if (step.flow == Flow::branch) {
    next.push_back(step.target - routine.start);
    if (step.guarded) next.push_back(index + 1);
  } else if (step.flow != Flow::abort) {
    next.push_back(index + 1);
  }
  return next;
}

std::vector<unsigned> find_segments(const Body& body) {
  std::vector<unsigned> starts{0};
  for (unsigned i = 0; i < body.steps.size(); ++i) {
    const Step& step = body.steps[i];
    if (step.flow == Flow::next) continue;
    starts.push_back(i + 1);
    for (const unsigned next : body.successors(i)) starts.push_back(next);
    if (step.join != nowhere) starts.push_back(step.join - body.routine.start);
  }
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  return starts;
}

void streamline(const Body& body, const std::vector<unsigned>& segments, bool is_kernel) {
  Program& program = body.program;
  std::vector<Usage> usage = usage_of(body);
  const std::vector<std::uint8_t> spare = find_spare_steps(body, usage, is_kernel);
  reuse_registers(body, segments, usage);
  program.segments.resize(program.steps.size());
  for (std::size_t which = 0; which + 1 < segments.size(); ++which) {
    Segment& segment = program.segments[body.routine.start + segments[which]];
    segment.end = body.routine.start + segments[which + 1];
    segment.first = static_cast<unsigned>(program.busy_steps.size());
    for (unsigned i = segments[which]; i < segments[which + 1]; ++i) {
      Step& step = body.steps[i];
      if (step.role >= Step::load && step.role <= Step::atomic && step.base >= 0 &&
          usage[step.base].invariant)
        step.invariant_address = body.routine.invariant_addresses++;
      segment.in_library += step.line == 0 ? 1 : 0;
      if (step.flow == Flow::next && spare[i] == 0) program.busy_steps.push_back(step);
    }
    segment.last = static_cast<unsigned>(program.busy_steps.size());
    const Step& last = program.steps[segment.end - 1];
    segment.flow = last.flow;
    segment.guarded = last.guarded;
    segment.target = last.target;
    if (last.flow != Flow::branch || !last.guarded || !usage[last.guard].invariant) continue;
    segment.invariant_branch = static_cast<unsigned>(body.routine.invariant_branches.size());
    body.routine.invariant_branches.push_back(segment.end - 1);
  }
}

}  // namespace dim3viz::sim
