#include "timing/instruction_cost.h"

#include <algorithm>
#include <ranges>

namespace dim3viz {
namespace {

constexpr InstructionCost merged_away{.slots = 0, .chain = 0};
constexpr InstructionCost half_merged{.slots = 0.5F, .chain = 0.5F};
constexpr InstructionCost on_logic_unit{.logic = 1};
constexpr InstructionCost on_special_unit{.special = 1, .cycles = 15};

InstructionCost conversion_cost(const Opcode& opcode) {
  const ptx::Type to = opcode.type, from = opcode.from;
  if (!to.is_float() && !from.is_float()) return half_merged;
  if (to.is_half() || from.is_half()) return on_logic_unit;
  if (to.size == 8 || from.size == 8) return {.doubles = 1, .special = 1, .cycles = 15};
  if (from == to && opcode.has("sat")) return {.singles = 1};
  return from.is_float() ? on_special_unit : on_logic_unit;
}

InstructionCost double_cost(const Opcode& opcode) {
  if (opcode.is({"div", "rcp", "sqrt", "rsqrt"})) {
    if (opcode.has("ftz")) return on_special_unit;
    return {.slots = 22,
            .doubles = 9,
            .special = 1,
            .chain = 16,
            .cycles = 50,
            .branches_inside = true};
  }
  if (opcode.is({"neg", "abs"})) return half_merged;
  if (opcode.is({"min", "max"})) return {.slots = 4, .logic = 3, .doubles = 1, .chain = 5};
  return {.doubles = 1, .chain = 2};
}

InstructionCost float_cost(const Opcode& opcode) {
  if (opcode.is({"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"})) {
    // An exact result takes a few steps of refinement, and a branch round the hard cases.
    if (!opcode.has("approx") && !opcode.has("full"))
      return {.slots = opcode.name() == "div" ? 15.0F : 11.0F,
              .singles = 5,
              .special = 1,
              .chain = 5,
              .cycles = 35,
              .branches_inside = true};
    // Without `ftz`, tiny numbers are scaled before and after.
    const float more = opcode.is({"sin", "cos"}) ? 1.0F : opcode.has("ftz") ? 0.0F : 3.0F;
    return {.slots = 1 + more, .singles = more, .special = 1, .chain = 1 + more, .cycles = 15};
  }
  if (opcode.is({"neg", "abs"})) return merged_away;
  return opcode.is({"min", "max", "setp", "set"}) ? on_logic_unit : InstructionCost{.singles = 1};
}

InstructionCost integer_cost(const Opcode& opcode, bool by_constant) {
  const bool wide = opcode.type.size == 8;
  if (opcode.is({"div", "rem"})) {
    if (wide && !by_constant)
      return {.slots = 90,
              .products = 50,
              .special = 3,
              .chain = 50,
              .cycles = 90,
              .branches_inside = true};
    const float slots = by_constant && !wide                        ? 4.0F
                        : opcode.type.kind == ptx::Type::signed_int ? 11.0F
                                                                    : 7.0F;
    return {.slots = slots, .logic = 0.7F * slots, .chain = slots + 4};
  }
  if (opcode.is({"popc", "clz", "bfind", "brev"})) return on_special_unit;
  if (opcode.is({"mul", "mad"})) {
    // Such a product is mostly part of an address, which takes one instruction in all.
    if (opcode.name() == "mul" && opcode.has("wide")) return {.slots = 0.25F, .chain = 0};
    return wide ? InstructionCost{.slots = 4, .products = 4, .chain = 3}
                : InstructionCost{.products = 1};
  }
  if (opcode.is({"add", "sub", "neg"})) return {.slots = wide ? 1.25F : 0.9F};
  if (opcode.name() == "shl") return half_merged;
  return wide ? InstructionCost{.slots = 2, .logic = 2, .chain = 2} : on_logic_unit;
}

InstructionCost move_cost(const ptx::Instruction& instruction) {
  const bool special =
      instruction.operands.size() > 1 && (instruction.operands[1].name.starts_with("%tid") ||
                                          instruction.operands[1].name.starts_with("%ctaid"));
  return special ? InstructionCost{.cycles = 20} : InstructionCost{.slots = 0.2F, .chain = 0};
}

}  // namespace

Opcode::Opcode(std::string_view text) {
  bool typed = false;
  for (const auto word : std::views::split(text, '.')) {
    const auto named = ptx::find_type(words_.emplace_back(word.begin(), word.end()));
    if (!named) continue;
    from = *named;
    if (!std::exchange(typed, true)) type = *named;
  }
  if (words_.empty()) words_.emplace_back();
}

bool Opcode::is(std::initializer_list<std::string_view> names) const {
  return std::ranges::count(names, name()) > 0;
}

bool Opcode::has(std::string_view modifier) const {
  return std::ranges::count(words_, modifier) > 0;
}

InstructionCost cost_of(const ptx::Instruction& instruction) {
  using enum InstructionCost::Kind;
  const Opcode opcode(instruction.opcode);
  // Parameters are operands, and so are constants at a fixed address.
  if (opcode.has("param") || opcode.name() == "cvta") return {.slots = 0.25F, .chain = 0};
  if (opcode.has("const") && instruction.operands.size() > 1 &&
      !instruction.operands[1].parts.empty() &&
      instruction.operands[1].parts[0].kind != ptx::Operand::reg)
    return {.slots = 0.25F, .chain = 0};
  if (opcode.is({"ld", "ldu", "tex", "tld4", "suld", "ldmatrix"}) || opcode.has("load"))
    return {.chain = 0, .kind = load};
  if (opcode.is({"st", "sust", "stmatrix", "cp"}) || opcode.has("store")) return {.kind = store};
  if (opcode.is({"atom", "red"})) return {.chain = 0, .kind = atomic};
  if (opcode.is({"shfl", "match", "redux"})) return {.cycles = 20, .kind = shuffle};
  if (opcode.is({"bar", "barrier"}) && !opcode.has("warp"))
    return {.slots = 3, .cycles = 12, .kind = barrier};
  if (opcode.has("proxy") || (opcode.name() == "wgmma" && !opcode.has("mma_async"))) return {};
  if (opcode.is({"membar", "fence"}))
    return {.cycles = opcode.has("cta") ? 30.0F : 500.0F, .kind = barrier};
  if (opcode.is({"bra", "brx", "call", "ret", "exit"}))
    return {.slots = 2, .cycles = 12, .kind = branch};
  if (opcode.is({"wmma", "mma", "wgmma"})) return {.slots = 2, .cycles = 30};
  if (opcode.name() == "mov") return move_cost(instruction);
  if (opcode.name() == "cvt") return conversion_cost(opcode);
  if (opcode.type == ptx::pred) return {.slots = 0.2F, .chain = 0.2F};
  if (opcode.name() == "selp" || !opcode.type.is_float()) {
    return integer_cost(opcode, !instruction.operands.empty() &&
                                    instruction.operands.back().kind == ptx::Operand::integer);
  }
  return opcode.type.size == 8 ? double_cost(opcode) : float_cost(opcode);
}

}  // namespace dim3viz
