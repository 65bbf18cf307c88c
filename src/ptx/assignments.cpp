// With -G, each assignment has a register of its own, which is set once. Where paths meet, each
// moves its value into a common register, and from there it is moved into a fresh one.

#include "ptx/assignments.h"

#include <algorithm>
#include <span>

namespace dim3viz::ptx {
namespace {

std::span<const Operand> results_of(const Instruction& instruction) {
  if (instruction.operands.empty()) return {};
  const Operand& first = instruction.operands.front();
  return first.kind == Operand::list ? std::span(first.parts) : std::span(&first, 1);
}

/// The register that the instruction copies, if that is all it does.
std::optional<std::uint64_t> moved_register(const Instruction& instruction) {
  const bool moves = instruction.opcode.starts_with("mov.") && instruction.operands.size() == 2 &&
                     instruction.operands[1].kind == Operand::reg;
  return moves ? std::optional(instruction.operands[1].value) : std::nullopt;
}

/// A parameter of an inlined call is worked out before its scope starts.
void add_assignment(SourceVariable& variable, const Body& body, Assignment assignment) {
  unsigned& at = assignment.instruction;
  const bool is_passed = variable.is_parameter && at < variable.begin;
  if (is_passed) at = variable.begin;
  if (at < body.begin || at >= variable.end) return;
  assignment.line = is_passed ? variable.line : std::max(variable.line, body.line_of(at));
  variable.begin = std::min(variable.begin, at);
  variable.assignments.push_back(assignment);
}

}  // namespace

bool sets_register(const Instruction& instruction, std::uint64_t number) {
  return std::ranges::any_of(results_of(instruction), [&](const Operand& result) {
    return result.kind == Operand::reg && result.value == number;
  });
}

AssignmentFinder::AssignmentFinder(const Function& function, std::uint64_t first,
                                   const Names& names)
    : function_(function), first_(first), names_(names), setters_(function.registers) {
  for (unsigned i = 0; i < function.body.size(); ++i) {
    for (const Operand& result : results_of(function.body[i])) {
      if (result.kind == Operand::reg) setters_[result.value].push_back(i);
    }
  }
}

std::optional<std::uint64_t> AssignmentFinder::register_of(const DebugPlace& place) const {
  const auto found = names_.find(place.name);
  if (place.kind != DebugPlace::reg || found == names_.end() || found->second.kind != Operand::reg)
    return std::nullopt;
  return found->second.value;
}

/// Whether a register only takes over what the variable's own registers held, or is never set.
bool AssignmentFinder::only_carries(std::uint64_t number, const Registers& own) const {
  if (setters_[number].size() != 1) return true;
  const auto common = moved_register(function_.body[setters_[number].front()]);
  if (!common || (setters_[*common].size() == 1 && !own.contains(*common))) return false;
  if (setters_[*common].size() == 1) return true;
  return std::ranges::all_of(setters_[*common], [&](unsigned setter) {
    const auto source = moved_register(function_.body[setter]);
    return source && (own.contains(*source) || setters_[*source].empty());
  });
}

void AssignmentFinder::add_only_place(SourceVariable& variable, const Body& body,
                                      const DebugPlace& place) const {
  if (place.kind == DebugPlace::constant) {
    variable.unplaced = {variable.begin, Assignment::constant, place.value, variable.line};
    return;
  }
  const auto number = register_of(place);
  if (!number || setters_[*number].size() != 1) return;
  const unsigned setter = setters_[*number].front();
  // A cast that changes no bits lets a variable share the register of an earlier one.
  if (setter < variable.begin && !variable.is_parameter) {
    variable.unplaced = {variable.begin, Assignment::reg, *number, variable.line};
  } else {
    add_assignment(variable, body, {setter, Assignment::reg, *number});
  }
}

void AssignmentFinder::add_list(SourceVariable& variable, const Body& body,
                                const std::vector<DebugPlace>& places) const {
  Registers own, seen;
  for (const DebugPlace& place : places) {
    if (const auto number = register_of(place)) own.insert(*number);
  }
  const unsigned declared = variable.begin;
  for (const DebugPlace& place : places) {
    const std::uint64_t start = *place.start - first_;
    if (start >= variable.end) continue;
    // What needs no code comes before the next instruction, which all its threads take.
    const unsigned next = std::max(static_cast<unsigned>(start), declared);
    const auto number = register_of(place);
    if (!number) {
      const bool known = place.kind == DebugPlace::constant;
      add_assignment(variable, body,
                     {next, known ? Assignment::constant : Assignment::lost, place.value});
      continue;
    }
    const bool is_new = seen.insert(*number).second;
    if (only_carries(*number, own)) continue;
    const unsigned setter = setters_[*number].front();
    const bool is_passed = variable.is_parameter && &place == places.data();
    // The rest of its line may come between the instruction and the place where it counts.
    const bool is_near =
        setter + 1 >= start ||
        std::all_of(&function_.body[setter], &function_.body[start], [&](const Instruction& each) {
          return each.line == function_.body[setter].line && !each.opcode.starts_with("bra");
        });
    if (is_new && (is_passed || is_near)) {
      add_assignment(variable, body, {setter, Assignment::reg, *number});
    } else {
      add_assignment(variable, body, {next, Assignment::restated, *number});
    }
  }
}

void AssignmentFinder::find(SourceVariable& variable, const Body& body,
                            const std::vector<DebugPlace>& places,
                            std::optional<unsigned> parameter) const {
  const DebugPlace first = places.empty() ? DebugPlace{} : places.front();
  if (first.kind == DebugPlace::local && !first.start) {
    variable.local_offset = first.value;
    if (variable.is_parameter && !parameter)
      add_assignment(variable, body, {variable.begin, Assignment::local});
    return;
  }
  if (first.start && variable.parts.size() == 1) {
    add_list(variable, body, places);
  } else if (variable.parts.size() == 1) {
    add_only_place(variable, body, first);
  }
  if (places.size() == 1 && variable.assignments.size() == 1 && first.kind == DebugPlace::constant)
    variable.assignments.front().line = variable.line;
  if (parameter && variable.assignments.empty())
    add_assignment(variable, body, {variable.begin, Assignment::parameter, *parameter});
}

}  // namespace dim3viz::ptx
