#include "timing/kernel_costs.h"

#include <algorithm>
#include <set>

#include "sim/surcharge.h"

namespace dim3viz {
namespace {

/// The register and the offset of an instruction's address, if it has one.
const ptx::Operand* address_in(const ptx::Instruction& instruction) {
  const auto found =
      std::ranges::find(instruction.operands, ptx::Operand::address, &ptx::Operand::kind);
  return found == instruction.operands.end() || found->parts.empty() ? nullptr
                                                                     : found->parts.data();
}

void describe_access(const ptx::Instruction& instruction, const std::vector<RegisterFacts>& facts,
                     CostedInstruction& costed) {
  const Opcode opcode(instruction.opcode);
  for (const auto& [name, space] : {std::pair{"global", sim::Space::global},
                                    {"shared", sim::Space::shared},
                                    {"const", sim::Space::constant},
                                    {"local", sim::Space::local}}) {
    if (opcode.has(name)) costed.space = space;
  }
  costed.texture = opcode.is({"tex", "tld4", "suld", "sust"});
  if (costed.texture) costed.space = sim::Space::global;
  const int components = opcode.has("v4") ? 4 : opcode.has("v2") ? 2 : 1;
  costed.words = std::max(1.0F, static_cast<float>(opcode.type.size * components) / 4);
  costed.read_only = costed.texture || opcode.has("nc") || opcode.has("const");
  costed.on_floats = opcode.type.is_float() || opcode.has("cas");
  const ptx::Operand& last = instruction.operands.back();
  costed.by_one = opcode.has("add") && last.kind == ptx::Operand::integer && last.value == 1;
  if (const ptx::Operand* base = address_in(instruction)) {
    const bool in_register = base->kind == ptx::Operand::reg;
    costed.address_varies = costed.texture || (in_register && facts[base->value].varies);
    costed.address_loaded = in_register && facts[base->value].loaded;
  }
}

/// Plain loads of words from one aligned piece of 16 or 8 bytes become one.
void merge_shared_loads(std::span<const ptx::Instruction> code,
                        const std::vector<RegisterFacts>& facts, CostedSegment& segment) {
  std::map<std::tuple<std::uint64_t, std::string_view, std::uint64_t>, std::vector<std::size_t>>
      pieces;
  const auto merge = [&] {
    for (const auto& [piece, loads] : pieces) {
      for (const std::size_t i : loads) {
        CostedInstruction& load = segment.instructions[i];
        load.merged = static_cast<unsigned>(std::min<std::size_t>(loads.size(), 4));
        load.cost.slots /= static_cast<float>(load.merged);
      }
    }
    pieces.clear();
  };
  for (std::size_t i = 0; i < code.size(); ++i) {
    const CostedInstruction& costed = segment.instructions[i];
    if (costed.space != sim::Space::shared) continue;
    if (costed.cost.kind != InstructionCost::load) merge();
    const ptx::Operand* base = address_in(code[i]);
    if (!code[i].opcode.starts_with("ld.shared") || base == nullptr || costed.words > 2) continue;
    const unsigned bits = base->kind == ptx::Operand::reg ? facts[base->value].zero_bits : 4;
    if (bits >= 3)
      pieces[{base->value, base->name, base->offset >> std::min(bits, 4U)}].push_back(i);
  }
  merge();
}

/// A warp's share of a product, in operations on halves at the rate of `mma`. The rates of the
/// types are those of an H100's data sheet, whose peak `wgmma` comes closer to.
float tensor_work(const Mma& product) {
  const unsigned bits = bits_in(product.left), rows = std::min(product.m, 16U);
  const float slowness = bits == 64 ? 9 : static_cast<float>(bits) / 16;
  return static_cast<float>(2 * rows * product.n * product.k) * slowness *
         (product.by_warpgroup() ? 0.7F : 1);
}

class RoutineReader {
 public:
  RoutineReader(const sim::Program& program, const sim::Routine& routine, unsigned caller_line)
      : program_(program),
        routine_(routine),
        body_(routine.code->body),
        facts_(register_facts(*routine.code)),
        segment_of_(body_.size()),
        caller_line_(caller_line) {}

  void read(std::vector<CostedSegment>& segments) {
    unsigned next = 0;
    for (unsigned step = routine_.start; next < body_.size(); step = program_.segments[step].end) {
      const sim::Segment& source = program_.segments[step];
      const bool branches = source.flow == sim::Flow::branch;
      CostedSegment segment{step, step == routine_.start, branches && source.target <= step,
                            branches && source.target == step};
      const unsigned first = next;
      for (; next < body_.size() && routine_.step_of[next] < source.end; ++next) {
        segment_of_[next] = step;
        if (segment.instructions.emplace_back(costed(next)).tensor_operations > 0)
          segment.surcharge += sim::matrix_product_surcharge;
      }
      merge_shared_loads(std::span(body_).subspan(first, next - first), facts_, segment);
      segments.push_back(std::move(segment));
    }
  }

 private:
  CostedInstruction costed(unsigned index) {
    const ptx::Instruction& instruction = body_[index];
    const sim::Step& step = program_.steps[routine_.step_of[index + 1] - 1];
    CostedInstruction result{cost_of(instruction), registers_of(instruction),
                             step.line != 0 ? step.line : caller_line_};
    std::erase_if(result.registers.results, [&](unsigned each) { return !facts_[each].read; });

    const InstructionCost::Kind kind = result.cost.kind;
    if (kind >= InstructionCost::load && kind <= InstructionCost::atomic &&
        !instruction.operands.empty())
      describe_access(instruction, facts_, result);
    const Opcode opcode(instruction.opcode);
    if (opcode.is({"mma", "wgmma"}) && step.on_fragments) {
      result.tensor_operations = tensor_work(program_.products[step.number]);
    } else if (opcode.has("mma")) {
      // Bytes go twice as fast as halves, and are not counted as operations.
      result.tensor_operations =
          static_cast<float>(step.operations != 0 ? step.operations * warp_size : 16 * 16 * 16);
    }
    if (opcode.is({"div", "rem"}) && opcode.type.is_integer() && opcode.type.size <= 4 &&
        !instruction.operands.empty() && instruction.operands.back().kind == ptx::Operand::reg) {
      const std::uint64_t divisor = instruction.operands.back().value;
      const bool fixed = facts_[divisor].settings == 1 && facts_[divisor].set_at < index;
      if (!fixed || divisors_.insert(divisor).second)
        result.divisor_segment = segment_of_[fixed ? facts_[divisor].set_at : index];
    }
    return result;
  }

  const sim::Program& program_;
  const sim::Routine& routine_;
  const std::vector<ptx::Instruction>& body_;
  std::vector<RegisterFacts> facts_;
  std::vector<unsigned> segment_of_;  ///< For each instruction.
  std::set<std::uint64_t> divisors_;
  unsigned caller_line_;
};

/// For each routine, the user's line of some call that leads to it.
std::vector<unsigned> caller_lines(const sim::Program& program) {
  std::vector<unsigned> lines(program.routines.size());
  for (std::size_t caller = 0; caller < lines.size(); ++caller) {
    const sim::Routine& routine = program.routines[caller];
    if (routine.code == nullptr) continue;
    for (unsigned i = routine.start; i < routine.step_of.back(); ++i) {
      const sim::Step& step = program.steps[i];
      if (step.flow != sim::Flow::call || step.in[0] >= 0) continue;
      const unsigned callee = program.routine_at(program.constants[~step.in[0]][0]);
      if (callee != sim::nowhere && lines[callee] == 0)
        lines[callee] = step.line != 0 ? step.line : lines[caller];
    }
  }
  return lines;
}

}  // namespace

KernelCosts::KernelCosts(const sim::Program& program) {
  const std::vector<unsigned> lines = caller_lines(program);
  for (std::size_t i = 0; i < program.routines.size(); ++i) {
    const sim::Routine& routine = program.routines[i];
    if (routine.code == nullptr) continue;
    RoutineReader(program, routine, lines[i]).read(segments);
    most_registers = std::max(most_registers, routine.code->registers);
    local_bytes = std::max(local_bytes, routine.local_size);
  }
}

}  // namespace dim3viz
