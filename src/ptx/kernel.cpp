#include "ptx/kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ptx/images.h"
#include "ptx/inputs.h"
#include "ptx/names.h"
#include "ptx/parser.h"

namespace dim3viz::ptx {
namespace {

using Entries = std::map<std::string, const DebugEntry*>;

std::vector<Input> variables_of(const Module& module, const Module& described,
                                const Entries& entries, const DebugInfo& info) {
  std::vector<Input> inputs;
  for (unsigned i = 0; i < module.variables.size(); ++i) {
    const Variable& variable = module.variables[i];
    if (variable.space != Space::global && variable.space != Space::constant) continue;
    if (const auto entry = entries.find(demangled(variable.name)); entry != entries.end()) {
      const auto file = described.files.find(static_cast<unsigned>(entry->second->file));
      if (file == described.files.end() || is_library_file(file->second)) continue;
      inputs.push_back(described_variable(variable, *entry->second, info));
    } else if (info.empty() && !variable.name.starts_with('$') && !variable.name.starts_with('_')) {
      inputs.push_back(inferred_variable(variable));
    } else {
      continue;
    }
    inputs.back().index = i;
    inputs.back().read_only = variable.space == Space::constant;
  }
  return inputs;
}

/// Finds the shared variables of a kernel and of all the functions that it names.
class SharedUse {
 public:
  explicit SharedUse(const Module& module) {
    for (const Function& function : module.functions) functions_[function.name] = &function;
    for (const Variable& variable : module.variables) {
      if (variable.space == Space::shared) variables_[variable.name] = &variable;
    }
  }

  std::vector<const Variable*> of(const Function& kernel) {
    found_.clear();
    seen_.clear();
    pending_ = {&kernel};
    while (!pending_.empty()) {
      const Function& function = *pending_.back();
      pending_.pop_back();
      for (const Variable& variable : function.variables) {
        if (variable.space == Space::shared) found_.push_back(&variable);
      }
      for (const Instruction& instruction : function.body) {
        for (const Operand& operand : instruction.operands) follow(operand);
      }
    }
    return found_;
  }

 private:
  void follow(const Operand& operand) {
    for (const Operand& part : operand.parts) follow(part);
    if (operand.kind != Operand::symbol || !seen_.insert(operand.name).second) return;
    if (const auto function = functions_.find(operand.name); function != functions_.end())
      pending_.push_back(function->second);
    if (const auto variable = variables_.find(operand.name); variable != variables_.end())
      found_.push_back(variable->second);
  }

  std::map<std::string_view, const Function*> functions_;
  std::map<std::string_view, const Variable*> variables_;
  std::set<std::string_view> seen_;
  std::vector<const Function*> pending_;
  std::vector<const Variable*> found_;
};

Input shared_input(const Variable& variable, const Entries& entries, const DebugInfo& info) {
  const auto entry = entries.find(demangled(variable.name));
  Input input = entry != entries.end() ? described_variable(variable, *entry->second, info)
                                       : inferred_variable(variable);
  input.name = plain_name(variable.name);
  return input;
}

}  // namespace

std::string Input::type_name() const {
  if (is_tensor_map()) return "CUtensorMap";
  if (image) {
    return fmt::format("{}{}D<{}>", image->kind == Image::surface ? "surface" : "texture",
                       image->dimensions, element.name);
  }
  if (kind == buffer) return fmt::format("{}{}*", read_only ? "const " : "", element.name);
  return count == 1 ? element.name : fmt::format("{}[{}]", element.name, count);
}

std::vector<Kernel> list_kernels(const Module& module, const Module& described) {
  const DebugInfo info = read_debug_info(described);
  Entries entries;
  for (const auto& [place, entry] : info) {
    if (!entry.symbol.empty()) entries[demangled(entry.symbol)] = &entry;
  }
  const std::vector<Input> variables = variables_of(module, described, entries, info);
  const bool has_images = uses_images(described);
  SharedUse shared(module);
  std::vector<Kernel> kernels;
  for (const Function& function : module.functions) {
    if (!function.is_kernel) continue;
    const std::string signature = demangled(function.name);
    std::optional<std::vector<Input>> inputs;
    if (const auto entry = entries.find(signature); entry != entries.end())
      inputs = described_parameters(function, *entry->second, info);
    if (!inputs) inputs = inferred_parameters(function);
    for (const Function& twin : described.functions) {
      if (has_images && twin.is_kernel && demangled(twin.name) == signature)
        find_images(*inputs, twin, described);
    }
    for (Input variable : variables) {
      if (std::ranges::count(*inputs, variable.name, &Input::name) > 0)
        variable.name.insert(0, "::");
      inputs->push_back(std::move(variable));
    }
    kernels.push_back({without_parameters(signature), signature, function.name, *inputs});
    for (const Variable* variable : shared.of(function))
      kernels.back().shared.push_back(shared_input(*variable, entries, info));
  }
  return kernels;
}

}  // namespace dim3viz::ptx
