#include "trace/variable_plan.h"

namespace dim3viz {
namespace {

/// A frame ends with its function's local variables, of which nvcc makes only the depot.
std::optional<unsigned> offset_in_frame(const sim::Routine& routine,
                                        const ptx::SourceVariable& variable) {
  const std::vector<ptx::Variable>& declared = routine.function->variables;
  if (!variable.local_offset ||
      std::ranges::count(declared, ptx::Space::local, &ptx::Variable::space) != 1)
    return std::nullopt;
  const std::uint64_t depot =
      std::ranges::find(declared, ptx::Space::local, &ptx::Variable::space)->size;
  const bool fits = *variable.local_offset < depot &&
                    std::ranges::all_of(
                        variable.parts,
                        [&](const ptx::Part& part) {
                          return part.offset + part.type.size <= depot - *variable.local_offset;
                        });
  if (!fits) return std::nullopt;
  return static_cast<unsigned>(routine.local_size - depot + *variable.local_offset);
}

VariablePlan::Set place_assignment(const sim::Program& program, const sim::Routine& routine,
                                   const ptx::Assignment& assignment, unsigned variable) {
  VariablePlan::Set set{assignment, routine.step_of[assignment.instruction + 1] - 1, variable};
  // The result of a step at which threads wait is there only when they go on.
  if (program.steps[set.step].flow >= sim::Flow::barrier) ++set.step;
  if (set.source <= ptx::Assignment::restated && routine.slot_of[set.value] >= 0)
    set.value = static_cast<std::uint64_t>(routine.slot_of[set.value]);
  return set;
}

}  // namespace

VariablePlan::VariablePlan(const sim::Program& program, const Amend& amend)
    : places(program.steps.size() + 1) {
  unsigned bodies = 0;
  for (const sim::Routine& routine : program.routines) {
    first_variable.push_back(static_cast<unsigned>(variables.size()));
    places[routine.start].zone = 1;
    if (routine.function == nullptr) continue;
    const ptx::Function& function = *routine.function;
    ptx::SourceVariables named = *function.named;
    amend(function, named);
    for (const ptx::SourceVariable& each : named.variables) {
      const ptx::Body& body = named.bodies[each.body];
      const bool lasts =
          &routine == program.routines.data() && each.body == 0 && each.end == function.body.size();
      // The last step is the return that the interpreter adds.
      const unsigned end = routine.step_of[each.end] + (each.end == function.body.size() ? 1 : 0);
      for (const ptx::Assignment& assignment : each.assignments)
        sets.push_back(place_assignment(program, routine, assignment,
                                        static_cast<unsigned>(variables.size())));
      variables.push_back({each, body.name, function.body[body.sample].line.file,
                           routine.step_of[each.begin], end, offset_in_frame(routine, each),
                           lasts});
      variables.back().body += bodies;
      places[variables.back().first_step].zone = places[end].zone = 1;
    }
    bodies += static_cast<unsigned>(named.bodies.size());
  }
  first_variable.push_back(static_cast<unsigned>(variables.size()));

  std::ranges::stable_sort(sets, {}, &Set::step);
  for (const Set& set : sets) ++places[set.step + 1].first_set;
  for (std::size_t i = 1; i < places.size(); ++i) {
    places[i].zone += places[i - 1].zone;
    places[i].first_set += places[i - 1].first_set;
  }
}

const NamedVariable* VariablePlan::find(std::string_view name, ptx::SourceLine line) const {
  const NamedVariable* innermost = nullptr;
  for (const NamedVariable& variable : variables) {
    if (variable.name == name && variable.file == line.file && variable.line <= line.number &&
        line.number <= variable.last_line &&
        (innermost == nullptr || variable.line > innermost->line))
      innermost = &variable;
  }
  return innermost;
}

}  // namespace dim3viz
