// A constant has a value but no place. An assignment that nothing reads may have no code. And a
// `bool` that is set from a comparison is left out unless the code straight after it reads it.

#include "subject/written_variables.h"

#include "subject/written_assignments.h"

namespace dim3viz {
namespace {

/// Compares one body of code with the assignments on its lines.
class GapFiller {
 public:
  GapFiller(const ptx::Function& function, ptx::SourceVariables& named, unsigned body)
      : code_(function.body),
        variables_(named.variables),
        body_(named.bodies[body]),
        which_(body) {}

  void fill(std::span<const WrittenAssignment> all) {
    const auto [least, most] = std::ranges::minmax(body_.lines);
    std::map<unsigned, std::vector<const WrittenAssignment*>> bools;  // By their statement.
    const auto first = std::ranges::lower_bound(all, least, {}, &WrittenAssignment::last_line);
    const std::span own(first, std::ranges::upper_bound(first, all.end(), most, {},
                                                        &WrittenAssignment::first_line));
    doubt_unwritten(own);
    for (const WrittenAssignment& each : own) {
      ptx::SourceVariable* variable = variable_of(each);
      if (variable != nullptr && !is_missed(*variable, each)) continue;
      if (variable != nullptr && variable->unplaced) {
        place(*variable, each);
      } else if (variable != nullptr ? variable->parts.front().type == ptx::pred
                                     : each.declares_bool) {
        bools[each.first_line].push_back(&each);
      } else if (variable != nullptr) {
        lose(*variable, each);
      }
    }
    for (const auto& [line, statement] : bools) recover(statement, all);
  }

 private:
  bool is_in(unsigned instruction, const WrittenAssignment& written) const {
    const unsigned line = body_.line_of(instruction);
    return written.covers(line) && code_[instruction].line.number == line;
  }

  /// A variable may move to another register on a line that does not assign to it.
  void doubt_unwritten(std::span<const WrittenAssignment> own) const {
    std::multimap<std::string_view, const WrittenAssignment*> by_name;
    for (const WrittenAssignment& each : own) by_name.emplace(each.name, &each);
    for (ptx::SourceVariable& variable : variables_) {
      if (variable.body != which_ || own.empty()) continue;
      const auto [first, last] = by_name.equal_range(variable.name);
      for (ptx::Assignment& known : variable.assignments) {
        const auto is_there = [&](const auto& each) { return each.second->covers(known.line); };
        if (known.source == ptx::Assignment::reg && known.line != variable.line &&
            std::none_of(first, last, is_there))
          known.source = ptx::Assignment::restated;
      }
    }
  }

  ptx::SourceVariable* variable_of(const WrittenAssignment& written) const {
    ptx::SourceVariable* innermost = nullptr;
    for (ptx::SourceVariable& variable : variables_) {
      if (variable.body == which_ && variable.name == written.name &&
          variable.line <= written.line && written.first_line <= variable.last_line &&
          (!written.declares_bool || variable.line == written.line) &&
          (innermost == nullptr || variable.line >= innermost->line))
        innermost = &variable;
    }
    return innermost;
  }

  static bool is_missed(const ptx::SourceVariable& variable, const WrittenAssignment& written) {
    if (variable.local_offset || variable.parts.size() != 1) return false;
    const bool sets_target = written.after_star || variable.parts[0].kind == ptx::Part::reference;
    return (!sets_target || (written.line == variable.line && !variable.is_parameter)) &&
           std::ranges::none_of(variable.assignments, [&](const ptx::Assignment& known) {
             return written.covers(known.line);
           });
  }

  /// Only a declaration is sure to run. Any other assignment may be in a branch that has no code.
  void place(ptx::SourceVariable& variable, const WrittenAssignment& written) const {
    ptx::Assignment assignment = *variable.unplaced;
    if (written.line != variable.line) {
      unsigned& at = assignment.instruction;
      while (at + 1 < variable.end && body_.line_of(at) < written.line) ++at;
      assignment = {at, ptx::Assignment::lost, 0, written.line};
    }
    variable.assignments.push_back(assignment);
  }

  /// A statement without code counts only if it is certain, since a branch may have been dropped.
  void lose(ptx::SourceVariable& variable, const WrittenAssignment& written) const {
    std::optional<unsigned> last, next;
    for (unsigned i = variable.begin; i < variable.end; ++i) {
      const std::string& opcode = code_[i].opcode;
      const bool only_steers = opcode.starts_with("bra") || opcode.ends_with(".pred");
      if (is_in(i, written) && !only_steers) last = i;
      if (!next && body_.line_of(i) >= written.first_line) next = i;
    }
    if (!last && written.is_certain && next && body_.line_of(*next) <= written.block_end) {
      last = next;
      // A cast that changes no bits needs no code either.
      const auto known =
          std::ranges::find(variable.assignments, *next, &ptx::Assignment::instruction);
      if (known != variable.assignments.end()) {
        if (known->source != ptx::Assignment::reg) known->line = written.line;
        return;
      }
    }
    if (last) variable.assignments.push_back({*last, ptx::Assignment::lost, 0, written.line});
  }

  /// Those of a statement that make a `bool` of a predicate for no known variable.
  std::vector<unsigned> conversions_in(const WrittenAssignment& written) const {
    std::vector<unsigned> found;
    for (unsigned i = body_.begin; i < body_.end; ++i) {
      if (!written.covers(body_.line_of(i))) continue;
      const std::vector<ptx::Operand>& operands = code_[i].operands;
      // What comes before a call may be its argument.
      if (code_[i].opcode.starts_with("call") || !is_in(i, written)) found.clear();
      const auto is_number = [&](std::size_t which, std::uint64_t value) {
        return operands[which].kind == ptx::Operand::integer && operands[which].value == value;
      };
      const auto is_set_here = [&](const ptx::SourceVariable& variable) {
        return std::ranges::count(variable.assignments, i, &ptx::Assignment::instruction) > 0 &&
               variable.parts.size() == 1 && variable.parts.front().type == ptx::pred;
      };
      if (is_in(i, written) && code_[i].opcode == "selp.u16" && operands.size() == 4 &&
          operands[0].kind == ptx::Operand::reg && is_number(1, 1) && is_number(2, 0) &&
          std::ranges::none_of(variables_, is_set_here))
        found.push_back(i);
    }
    return found;
  }

  /// Its scope ends with its braces. Later assignments to it would be gaps as well.
  ptx::SourceVariable& declare(const WrittenAssignment& written, unsigned begin,
                               std::span<const WrittenAssignment> all) {
    ptx::SourceVariable variable{.name = std::string(written.name),
                                 .body = which_,
                                 .line = written.line,
                                 .last_line = written.block_end,
                                 .begin = begin,
                                 .end = begin + 1,
                                 .parts = {{.type = ptx::pred}}};
    while (variable.end < body_.end && body_.line_of(variable.end) >= written.first_line &&
           body_.line_of(variable.end) <= written.block_end)
      ++variable.end;
    for (const WrittenAssignment& later : all.subspan(&written - all.data() + 1)) {
      if (later.line > written.block_end) break;
      if (later.name == written.name && !later.declares_bool) lose(variable, later);
    }
    const auto after = std::ranges::find_if(variables_, [&](const ptx::SourceVariable& other) {
      return other.body > which_ ||
             (other.body == which_ && !other.is_parameter && other.line > written.line);
    });
    return *variables_.insert(after, std::move(variable));
  }

  void recover(const std::vector<const WrittenAssignment*>& statement,
               std::span<const WrittenAssignment> all) {
    const std::vector<unsigned> conversions = conversions_in(*statement.front());
    for (std::size_t i = 0; i < statement.size(); ++i) {
      const WrittenAssignment& written = *statement[i];
      ptx::SourceVariable* variable = variable_of(written);
      const bool is_found = conversions.size() == statement.size() &&
                            (variable == nullptr ||
                             (conversions[i] >= variable->begin && conversions[i] < variable->end));
      if (!is_found) {
        if (variable != nullptr) lose(*variable, written);
        continue;
      }
      if (variable == nullptr) variable = &declare(written, conversions[i], all);
      variable->assignments.push_back({conversions[i], ptx::Assignment::reg,
                                       code_[conversions[i]].operands[0].value, written.line});
    }
  }

  const std::vector<ptx::Instruction>& code_;
  std::vector<ptx::SourceVariable>& variables_;
  const ptx::Body& body_;
  unsigned which_;
};

}  // namespace

std::shared_ptr<const VariablePlan> plan_variables(const LoadedCode& code,
                                                   const ptx::Kernel& kernel) {
  const sim::Program& program = code.module->program(kernel.symbol);
  std::map<unsigned, std::vector<WrittenAssignment>> written;
  for (const auto& [number, path] : program.files) {
    if (const auto text = code.compiled.sources.find(path); text != code.compiled.sources.end())
      written[number] =
          assignments_in(text->second, path == code.compiled.source_name ? code.compiled.off
                                                                         : std::vector<unsigned>());
  }
  return std::make_shared<const VariablePlan>(program, [&](const ptx::Function& function,
                                                           ptx::SourceVariables& named) {
    for (unsigned body = 0; body < named.bodies.size(); ++body)
      GapFiller(function, named, body)
          .fill(written[function.body[named.bodies[body].sample].line.file]);
    // What the source has not placed cannot be shown, but it must not be called unset.
    for (ptx::SourceVariable& variable : named.variables) {
      if (variable.unplaced && variable.assignments.empty())
        variable.assignments.push_back({variable.begin, ptx::Assignment::lost, 0, variable.line});
    }
  });
}

std::string why_no_variables(const Compiled& code, bool is_replay) {
  if (code.mode() == Mode::written) return "";
  const char* fix = is_replay                  ? "Record the program with --mode written"
                    : code.source_name.empty() ? "Compile the PTX with -G"
                                               : "Choose --mode written";
  return std::string("Optimised code has no named variables. ") + fix + " to see them.";
}

}  // namespace dim3viz
