#include "sim/symbols.h"

#include <fmt/format.h>

#include <algorithm>

#include "ptx/kernel.h"
#include "sim/floats.h"

namespace dim3viz::sim {

Symbols::Symbols(const Module& module, const ptx::Function& kernel, Program& program,
                 std::optional<std::uint64_t> dynamic_offset)
    : module_(module), program_(program), dynamic_offset_(dynamic_offset) {
  program.routine_of.assign(module.code().functions.size(), nowhere);
  program.first_function = address::of_function(module.origin().function);
  need(kernel);
}

void Symbols::need(const ptx::Function& function) {
  unsigned& routine = program_.routine_of[module_.address_of(function) - program_.first_function];
  if (routine != nowhere) return;
  routine = static_cast<unsigned>(needed_.size());
  needed_.push_back(&function);
}

std::uint64_t Symbols::address_of(const std::string& symbol) {
  if (const ptx::Function* function = module_.function_named(symbol)) {
    need(*function);
    return module_.address_of(*function);
  }
  if (const ptx::Variable* variable = module_.variable_named(symbol)) {
    if (variable->space == Space::shared) return address_of(*variable);
    if (!variable->external) return address::of_region(module_.region_of(*variable));
  }
  throw NotUnderstood{fmt::format("{}, which this file does not define", ptx::plain_name(symbol))};
}

std::uint64_t Symbols::address_of(const ptx::Variable& variable) {
  // Every `extern __shared__` array is the same memory.
  if (variable.external && dynamic_shared_) return *dynamic_shared_;
  const std::uint64_t place = place_shared(module_.region_of(variable), variable.alignment);
  if (variable.external) {
    program_.uses_dynamic_shared = true;
    dynamic_shared_ = place;
  }
  return place;
}

std::uint64_t Symbols::place_shared(unsigned region, std::uint64_t alignment) {
  std::vector<unsigned>& placed = program_.shared_regions;
  const auto slot = static_cast<std::size_t>(std::ranges::find(placed, region) - placed.begin());
  if (slot < placed.size()) return program_.shared_starts[slot];
  if (slot == address::most_shared_regions) throw NotUnderstood{"more than 255 shared variables"};
  placed.push_back(region);
  Region& layout = program_.shared_layout.emplace_back(module_.region(region));
  if (layout.role == Region::variable) {
    layout.shared_offset = round_up(program_.static_shared, alignment);
    program_.static_shared = layout.shared_offset + layout.size;
  }
  std::uint64_t start = address::of_shared(slot);
  if (layout.role == Region::dynamic_shared) dynamic_alignment = alignment;
  if (dynamic_offset_ && layout.role != Region::reserved_shared)
    start += address::first_shared_place +
             (layout.role == Region::variable ? layout.shared_offset : *dynamic_offset_);
  return program_.shared_starts.emplace_back(start);
}

std::uint64_t Symbols::reserved_shared() { return place_shared(module_.reserved_shared(), 1); }

std::uint64_t Symbols::grid_workspace() {
  program_.grid_workspace = module_.grid_workspace();
  return address::of_region(module_.grid_workspace());
}

Slot Symbols::constant(std::uint64_t value) {
  const auto [entry, fresh] =
      constants_.try_emplace(value, ~static_cast<Slot>(program_.constants.size()));
  if (fresh) fill(program_.constants.emplace_back(), all_lanes, [&](unsigned) { return value; });
  return entry->second;
}

unsigned Symbols::line_index(ptx::SourceLine line) {
  if (line.number == 0) return 0;
  const auto [entry, fresh] = lines_.try_emplace(line, program_.lines.size());
  if (fresh) program_.lines.push_back(line);
  return entry->second;
}

std::uint64_t bits_of(const ptx::Operand& literal, Type type) {
  if (type != ptx::f32 && type != ptx::f64) return literal.value;
  if (literal.kind == ptx::Operand::integer)
    return encode(static_cast<double>(static_cast<std::int64_t>(literal.value)), type);
  const Type written = literal.kind == ptx::Operand::single ? ptx::f32 : ptx::f64;
  return written == type ? literal.value : encode(decode(literal.value, written), type);
}

}  // namespace dim3viz::sim
