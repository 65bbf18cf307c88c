#include "sim/module.h"

#include <algorithm>
#include <set>

#include "ptx/kernel.h"
#include "sim/device_copies.h"
#include "sim/symbols.h"

namespace dim3viz::sim {

Module::Module(ptx::Module code, ModuleOrigin origin) : code_(std::move(code)), origin_(origin) {
  define_device_copies(code_);
  for (const ptx::Variable& variable : code_.variables) {
    variables_[variable.name] = &variable;
    add(variable);
  }
  for (const ptx::Function& function : code_.functions) {
    functions_[function.name] = &function;
    for (const unsigned parameter : function.parameters) {
      if (function.is_kernel) add(function.variables[parameter]);
    }
    for (const ptx::Variable& variable : function.variables) {
      if (variable.space == Space::shared) add(variable);
    }
  }
  reserved_shared_ = add(
      {.name = "reserved", .space = Space::shared, .role = Region::reserved_shared, .size = 1024});
  grid_workspace_ = add(system_region(8));

  for (const ptx::Variable& variable : code_.variables) {
    auto bytes = initial_bytes(variable);
    if (!bytes) variables_.erase(variable.name);  // So that the first use of it is refused.
    initial_.push_back(std::move(bytes).value_or(std::vector<std::byte>()));
  }
  find_pointed_to();
}

unsigned Module::add(Region region) {
  regions_.push_back(std::move(region));
  return origin_.region + static_cast<unsigned>(regions_.size() - 1);
}

void Module::add(const ptx::Variable& variable) {
  Region region{
      .name = ptx::plain_name(variable.name), .space = variable.space, .size = variable.size};
  if (variable.space == Space::shared && variable.external) region.role = Region::dynamic_shared;
  // A kernel with larger parameters is refused, which must not stop the others.
  if (variable.space == Space::parameter) region.size = std::min(region.size, largest_frame);
  region_of_[&variable] = add(std::move(region));
}

/// Nothing if it needs an address that this module cannot give.
std::optional<std::vector<std::byte>> Module::initial_bytes(const ptx::Variable& variable) const {
  std::vector<std::byte> bytes;
  if (variable.space == Space::shared) return bytes;
  for (const ptx::Operand& value : variable.initial) {
    std::uint64_t bits = 0;
    if (value.kind != ptx::Operand::symbol) {
      bits = bits_of(value, variable.type);
    } else if (const ptx::Function* function = function_named(value.name)) {
      bits = address_of(*function) + value.offset;
    } else {
      const ptx::Variable* target = variable_named(value.name);
      if (target == nullptr || target->external || target->space == Space::shared)
        return std::nullopt;
      bits = address::of_region(region_of(*target)) + value.offset;
    }
    for (unsigned i = 0; i < variable.type.size; ++i)
      bytes.push_back(static_cast<std::byte>(bits >> 8 * i));
  }
  return bytes;
}

void Module::find_pointed_to() {
  std::set<const ptx::Function*> found;
  const auto note = [&](const ptx::Operand& operand, bool kernels_too) {
    const ptx::Function* function =
        operand.kind == ptx::Operand::symbol ? function_named(operand.name) : nullptr;
    if (function != nullptr && (kernels_too || !function->is_kernel)) found.insert(function);
  };
  for (const ptx::Variable& variable : code_.variables) {
    for (const ptx::Operand& value : variable.initial) note(value, true);
  }
  // Every launch by a kernel takes its child's address, so that tells nothing about a kernel.
  for (const ptx::Function& function : code_.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      if (instruction.opcode.starts_with("call")) continue;
      for (const ptx::Operand& operand : instruction.operands) note(operand, false);
    }
  }
  pointed_to_.assign(found.begin(), found.end());
}

const Program& Module::program(const std::string& kernel_symbol) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = programs_.find(kernel_symbol); known != programs_.end())
    return known->second;
  const auto kernel = std::ranges::find_if(code_.functions, [&](const ptx::Function& function) {
    return function.is_kernel && function.name == kernel_symbol;
  });
  if (kernel == code_.functions.end())
    throw std::invalid_argument("The module has no kernel " + kernel_symbol + ".");
  return programs_.emplace(kernel_symbol, link(*this, *kernel)).first->second;
}

const std::vector<ptx::Input>& Module::locals_of(const ptx::Function& function) const {
  if (!locals_) locals_ = ptx::described_locals(code_);
  return (*locals_)[function.name];
}

void Module::add_to(Memory& memory) const {
  for (const Region& region : regions_) memory.add(region);
  for (unsigned i = 0; i < initial_.size(); ++i)
    std::ranges::copy(initial_[i], memory.bytes(origin_.region + i).begin());
}

const ptx::Function* Module::function_named(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

const ptx::Variable* Module::variable_named(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second;
}

std::uint64_t Module::address_of(const ptx::Function& function) const {
  return address::of_function(origin_.function) + (&function - code_.functions.data());
}

}  // namespace dim3viz::sim
