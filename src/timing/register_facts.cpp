#include "timing/register_facts.h"

#include <algorithm>
#include <bit>

#include "timing/instruction_cost.h"

namespace dim3viz {
namespace {

using ptx::Operand;

/// Facts travel along one more back edge in each pass.
constexpr int most_fact_passes = 6;

void add_registers(const Operand& operand, std::vector<unsigned>& found) {
  if (operand.kind == Operand::reg) found.push_back(static_cast<unsigned>(operand.value));
  for (const Operand& part : operand.parts) add_registers(part, found);
}

unsigned zero_bits_of(const Operand& operand, const std::vector<RegisterFacts>& facts) {
  if (operand.kind == Operand::reg) return facts[operand.value].zero_bits;
  if (operand.kind == Operand::integer) return std::countr_zero(operand.value);
  // `ptxas` lays variables out itself, and nearly always at a multiple of 16 bytes.
  const bool is_variable = operand.kind == Operand::variable ||
                           (operand.kind == Operand::symbol && !operand.name.starts_with('%'));
  return is_variable ? std::countr_zero(operand.offset | 16U) : 0;
}

unsigned zero_bits_after(const ptx::Instruction& instruction, const Opcode& opcode,
                         const std::vector<RegisterFacts>& facts) {
  const std::vector<Operand>& operands = instruction.operands;
  const auto of = [&](std::size_t i) {
    return i < operands.size() ? zero_bits_of(operands[i], facts) : 0;
  };
  if (opcode.type.is_float() || opcode.has("hi")) return 0;
  if (opcode.is({"mov", "cvt", "cvta"})) return of(1);
  if (opcode.is({"add", "sub", "or", "xor", "selp"})) return std::min(of(1), of(2));
  if (opcode.name() == "and") return std::max(of(1), of(2));
  if (opcode.name() == "mul") return of(1) + of(2);
  if (opcode.name() == "mad") return std::min(of(1) + of(2), of(3));
  if (opcode.name() != "shl" || operands.size() != 3) return 0;
  return of(1) + (operands[2].kind == Operand::integer ? operands[2].value % 64 : 0);
}

}  // namespace

RegisterUse registers_of(const ptx::Instruction& instruction) {
  RegisterUse use;
  const std::string_view opcode = instruction.opcode;
  bool sets = !opcode.starts_with("bar.sync") && !opcode.starts_with("bar.warp") &&
              !opcode.starts_with("brx") && !opcode.starts_with("call");
  for (const Operand& operand : instruction.operands) {
    const bool is_result = std::exchange(sets, false) && operand.kind != Operand::address;
    add_registers(operand, is_result ? use.results : use.sources);
  }
  if (instruction.guard) add_registers(*instruction.guard, use.sources);
  return use;
}

std::vector<RegisterFacts> register_facts(const ptx::Function& function) {
  std::vector<RegisterFacts> facts(function.registers);
  bool changed = true;
  for (int pass = 0; pass < most_fact_passes && std::exchange(changed, false); ++pass) {
    for (unsigned i = 0; i < function.body.size(); ++i) {
      const ptx::Instruction& instruction = function.body[i];
      const Opcode opcode(instruction.opcode);
      const RegisterUse use = registers_of(instruction);
      const unsigned zero_bits = zero_bits_after(instruction, opcode, facts);
      bool loaded = opcode.is({"ld", "ldu", "tex", "atom"}) && !opcode.has("param");
      bool varies = opcode.has("local") || opcode.name() == "atom" ||
                    (opcode.has("param") && !function.is_kernel) ||
                    std::ranges::any_of(instruction.operands, [](const Operand& operand) {
                      return operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
                    });
      // The address of a local variable is the same in each lane.
      if (opcode.name() == "cvta") varies = false;
      for (const unsigned source : use.sources) {
        facts[source].read = true;
        varies |= facts[source].varies;
        loaded |= facts[source].loaded;
      }
      for (const unsigned result : use.results) {
        RegisterFacts& known = facts[result];
        changed |=
            zero_bits < known.zero_bits || (varies && !known.varies) || (loaded && !known.loaded);
        known = {std::min(known.zero_bits, zero_bits),
                 known.varies || varies,
                 known.loaded || loaded,
                 known.read,
                 known.settings + (pass == 0 ? 1 : 0),
                 i};
      }
    }
  }
  return facts;
}

}  // namespace dim3viz
