#include "recording/modules.h"

#include <algorithm>

#include "ptx/names.h"
#include "ptx/parser.h"

namespace dim3viz {
namespace {

constexpr std::string_view unnamed_ptx = "program.ptx";

/// Adds what one more unit's debugging information tells. It names the parameters of the kernels
/// that the unit defines, and its own variables, which any kernel may use.
void add_description(ModuleCode& read, const ptx::Module& described) {
  std::vector<ptx::Kernel> kernels = ptx::list_kernels(read.code, described);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    ptx::Kernel &kept = read.kernels[i], &other = kernels[i];
    if (std::ranges::any_of(described.functions, [&](const ptx::Function& function) {
          return function.is_kernel && ptx::demangled(function.name) == kept.signature;
        }))
      std::swap(kept, other);
    for (ptx::Input& input : other.inputs) {
      const auto is_same = [&](const ptx::Input& each) {
        return each.kind == input.kind && each.index == input.index;
      };
      if (input.kind == ptx::Input::variable && std::ranges::none_of(kept.inputs, is_same))
        kept.inputs.push_back(std::move(input));
    }
  }
}

}  // namespace

ModuleCode read_module(const recorded::Module& module) {
  std::vector<ptx::Unit> units;
  units.reserve(module.ptx.size());
  for (const std::string& text : module.ptx) units.push_back(ptx::parse_unit(text, unnamed_ptx));
  ModuleCode read{ptx::link(std::move(units))};

  // Code that was built with -G describes itself.
  const auto& texts =
      module.described.empty() && module.ptx.size() > 1 ? module.ptx : module.described;
  if (texts.empty()) {
    read.kernels = ptx::list_kernels(read.code, read.code);
    return read;
  }
  read.kernels = ptx::list_kernels(read.code, ptx::parse(texts[0], unnamed_ptx));
  for (std::size_t i = 1; i < texts.size(); ++i)
    add_description(read, ptx::parse(texts[i], unnamed_ptx));
  return read;
}

}  // namespace dim3viz
