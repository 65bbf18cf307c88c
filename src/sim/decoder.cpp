#include "sim/decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "sim/vectorised.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

using ptx::Operand;

void refuse_step(Warp& warp, const Step& step, Mask /*lanes*/) {
  refuse(warp.block.program, warp.line, warp.block.program.refusals[step.target]);
}

/// `number` bytes into the frame, which is where local object `target` starts.
void local_address(Warp& warp, const Step& step, Mask lanes) {
  const auto start = static_cast<unsigned>(warp.frame.local_start + step.number);
  const std::uint64_t address = step.target == 0 ? address::Local{}.first() + start
                                                 : address::Local{start, step.target}.first();
  fill_at_once(warp.out(step.out[0]), lanes, [&](unsigned) { return address; });
}

Step local_address_step(std::uint64_t offset, unsigned object) {
  return {.run = vectorised<local_address>(),
          .target = object,
          .number = offset,
          .role = Step::frame_address};
}

void classify(Step& step, std::string_view name) {
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  step.compares = is({"setp", "min", "max"});
  step.shuffles = name == "shfl";
  if (is({"bfi", "prmt", "lop3", "shf", "copysign"})) step.role = Step::assembly;
  if (step.type.is_float() && !step.on_fragments) {
    const bool single = is(
        {"add", "sub", "mul", "div", "rcp", "sqrt", "rsqrt", "sin", "cos", "tanh", "ex2", "lg2"});
    step.operations = (is({"fma", "mad"}) ? 2 : unsigned{single}) * (step.type.pair ? 2 : 1);
  }
}

std::string describe_opcode(const std::string& opcode) {
  constexpr std::pair<std::string_view, std::string_view> families[] = {
      {"tex.grad.", "a mipmap's level from gradients"},
      {"mma.sp", "sparse matrices"},
      {"wgmma.mma_async.sp", "sparse matrices"},
      {"tcgen05.", "the tensor cores of Blackwell"}};
  for (const auto& [start, family] : families) {
    if (opcode.starts_with(start)) return fmt::format("{} (the instruction {})", family, opcode);
  }
  return "the instruction " + opcode;
}

}  // namespace

Decoder::Decoder(Context& context, const ptx::Instruction& instruction)
    : context(context), instruction_(instruction) {
  for (const auto word : std::views::split(std::string_view(instruction.opcode), '.'))
    modifiers_.emplace_back(word.begin(), word.end());
  name_ = modifiers_.front();
  modifiers_.erase(modifiers_.begin());
}

void Decoder::decode() {
  try {
    require(decode_local_address() || decode_cluster(*this) || decode_bulk_copy(*this) ||
            decode_flow(*this) || decode_move(*this) || decode_memory(*this) ||
            decode_collective(*this) || decode_copy(*this) || decode_mbarrier(*this) ||
            decode_image(*this) || decode_matrix(*this) || decode_mma(*this) ||
            decode_wgmma(*this) || decode_matrix_move(*this) || decode_formula());
    if (const auto check = accumulator_check(context, instruction_))
      helpers_.insert(helpers_.begin(), *check);
    require(modifiers_.empty());
    classify(step, name_);
    require(!instruction_.guard || instruction_.guard->kind == Operand::reg);
  } catch (const NotUnderstood& lack) {
    auto& refusals = context.program.refusals;
    helpers_.clear();
    step = {.run = refuse_step, .target = static_cast<unsigned>(refusals.size())};
    refusals.push_back(lack.what.empty() ? describe_opcode(instruction_.opcode) : lack.what);
  }
  append();
}

bool Decoder::decode_local_address() {
  const auto found = context.local_addresses.find(&instruction_);
  if (found == context.local_addresses.end()) return false;
  step = local_address_step(context.program.locals[found->second].span.offset, found->second);
  step.out[0] = destination(operand(0));
  modifiers_.clear();
  return true;
}

bool Decoder::decode_formula() {
  if (!decode_packed(*this) && !decode_comparison(*this) && !decode_narrow_conversion(*this) &&
      !decode_conversion(*this) && !decode_float(*this) && !decode_integer(*this) &&
      !decode_bits(*this) && !decode_video(*this))
    return false;
  const bool may_fault = step.type.is_integer() && (name_ == "div" || name_ == "rem");
  if (step.role == Step::other && !may_fault) step.role = Step::formula;
  return true;
}

void Decoder::absorb_helper() {
  if (helpers_.empty() || helpers_.back().out[0] != step.in[0]) return;
  helpers_.back().out[0] = step.out[0];
  step = helpers_.back();
  helpers_.pop_back();
}

void Decoder::append() {
  auto& steps = context.program.steps;
  helpers_.push_back(step);
  const auto& guard = instruction_.guard;
  if (guard && guard->kind == Operand::reg) {
    // A guard on anything else that changes the flow becomes a branch round it.
    if (step.flow != Flow::next && step.flow != Flow::branch) {
      const auto next = static_cast<unsigned>(&instruction_ - context.function.body.data()) + 1;
      helpers_.insert(helpers_.begin(),
                      {.flow = Flow::branch, .guard_negated = true, .target = next});
    }
    for (Step& each : helpers_) {
      each.guarded = each.flow == Flow::next || each.flow == Flow::branch;
      each.guard = static_cast<Slot>(guard->value);
      each.guard_negated ^= guard->negated;
    }
  }
  for (Step& each : helpers_) each.line = context.symbols.line_index(instruction_.line);
  steps.insert(steps.end(), helpers_.begin(), helpers_.end());
}

bool Decoder::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

std::optional<unsigned> Decoder::take_any(std::initializer_list<std::string_view> modifiers) {
  for (unsigned i = 0; i < modifiers.size(); ++i) {
    if (take(modifiers.begin()[i])) return i;
  }
  return std::nullopt;
}

unsigned Decoder::take_one(std::initializer_list<std::string_view> modifiers) {
  const auto which = take_any(modifiers);
  require(which.has_value());
  return *which;
}

Type Decoder::take_type() {
  const std::optional<Type> type = take_named(ptx::find_type);
  require(type.has_value());
  return *type;
}

Space Decoder::take_space() {
  if (take("shared::cluster")) return Space::shared;  // Its addresses tell the block.
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = ptx::find_space(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::generic;
}

bool Decoder::on_floats() const {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::find_type(modifier)) return type->is_float();
  }
  return false;
}

const Operand& Decoder::operand(std::size_t index) const {
  require(index < operand_count());
  return instruction_.operands[index];
}

std::span<const Operand> Decoder::parts(std::size_t index) const {
  const Operand& whole = operand(index);
  return whole.kind == Operand::list ? std::span(whole.parts) : std::span(&whole, 1);
}

void Decoder::bind(unsigned sources) {
  require(operand_count() == sources + 1);
  step.out[0] = destination(operand(0));
  for (unsigned i = 0; i < sources; ++i) step.in[i] = source(i + 1, step.type);
}

Slot Decoder::source(const Operand& operand, Type type) {
  switch (operand.kind) {
    case Operand::integer:
    case Operand::single:
    case Operand::real:
      return context.symbols.constant(bits_of(operand, type));
    case Operand::reg: {
      require(operand.offset == 0);
      const auto slot = static_cast<Slot>(operand.value);
      if (!operand.negated) return slot;
      Step negation = logic_step(2);
      negation.in = {slot, context.symbols.constant(1), -1, -1};
      return prepare(negation);
    }
    case Operand::variable:
      return variable_address(operand);
    case Operand::symbol:
      if (const auto special = special_register(*this, operand.name)) return *special;
      return context.symbols.constant(context.symbols.address_of(operand.name) + operand.offset);
    default:
      throw NotUnderstood{};
  }
}

Slot Decoder::variable_address(const Operand& operand) {
  const ptx::Function& function = context.function;
  const ptx::Variable& variable = function.variables[operand.value];
  if (variable.space == Space::shared)
    return context.symbols.constant(context.symbols.address_of(variable) + operand.offset);
  // A kernel's parameters are its first variables, and all threads share them.
  if (function.is_kernel && function.results.empty() &&
      operand.value < function.parameters.size()) {
    const unsigned region = context.first_parameter + static_cast<unsigned>(operand.value);
    return context.symbols.constant(address::of_region(region) + operand.offset);
  }
  require(variable.space == Space::local || variable.space == Space::parameter);
  return prepare(local_address_step(context.frame[operand.value].offset + operand.offset, 0));
}

Slot Decoder::destination(const Operand& operand) const {
  if (operand.kind == Operand::symbol && operand.name == "_") return context.spare(Context::sink);
  require(operand.kind == Operand::reg && !operand.negated && operand.offset == 0);
  return static_cast<Slot>(operand.value);
}

void Decoder::bind_address(std::size_t index) {
  require(operand(index).kind == Operand::address && operand(index).parts.size() == 1);
  Operand base = operand(index).parts[0];
  step.number = std::exchange(base.offset, 0);
  step.base = source(base);
}

Slot Decoder::address(std::size_t index) {
  require(operand(index).kind == Operand::address && !operand(index).parts.empty());
  Operand base = operand(index).parts[0];
  const std::uint64_t offset = std::exchange(base.offset, 0);
  if (offset == 0) return source(base);
  const Handler add = [](Warp& warp, const Step& self, Mask lanes) {
    fill(warp.out(self.out[0]), lanes,
         [&](unsigned lane) { return warp.in(self.in[0])[lane] + self.number; });
  };
  return prepare({.run = add, .in = {source(base), -1, -1, -1}, .number = offset});
}

void Decoder::keep(Operands operands) {
  step.has_operands = true;
  step.target = static_cast<unsigned>(context.program.operands.size());
  context.program.operands.push_back(std::move(operands));
}

Slot Decoder::prepare(Step helper) {
  const auto spare = static_cast<unsigned>(Context::first_temporary + helpers_.size());
  require(spare < Context::spares);
  helper.out[0] = context.spare(spare);
  helpers_.push_back(helper);
  return helper.out[0];
}

void Decoder::prepare_fence(bool block_scope) {
  prepare({.run = announce_fence, .block_scope = block_scope});
}

}  // namespace dim3viz::sim
