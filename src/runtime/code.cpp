#include "runtime/code.h"

#include <fmt/format.h>

#include <charconv>

#include "ptx/names.h"
#include "ptx/tokens.h"
#include "recording/built_code.h"
#include "recording/modules.h"
#include "runtime/context.h"
#include "runtime/registration.h"

namespace dim3viz::runtime {
namespace {

struct LoadedModule {
  const sim::Module* module = nullptr;
  std::map<std::string, KernelCode> kernels;           ///< By symbol.
  std::map<unsigned, std::vector<std::byte>> initial;  ///< Of its variables. The rest are zeros.
};

/// Unlike the context's parts, it outlasts `cudaDeviceReset`.
struct ProgramCode {
  bool is_loaded = false;
  std::string misfit;
  std::vector<LoadedModule> modules;
  std::map<const void*, unsigned> managed;  ///< Regions, by the addresses that host code has.
};

ProgramCode& program_code() {
  static ProgramCode* const kept = std::make_unique<ProgramCode>().release();
  return *kept;
}

/// Without its names and types, if those cannot be read.
ModuleCode read_code(recorded::Module& module) {
  while (true) {
    try {
      return read_module(module);
    } catch (const ptx::SyntaxError& error) {
      if (module.described.empty())
        throw Lacking{fmt::format("device code that cannot be read ({})", error.what())};
      module.described.clear();
    }
  }
}

unsigned constant_bytes_of(const ptx::Module& code) {
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : code.variables) {
    if (variable.space == ptx::Space::constant)
      bytes = round_up(bytes, variable.alignment) + variable.size;
  }
  return static_cast<unsigned>(bytes);
}

int capability_of(std::string_view text) {
  constexpr std::string_view mark = "\n.target sm_";
  int capability = 0;
  if (const std::size_t at = text.find(mark); at != std::string_view::npos)
    std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), capability);
  return capability;
}

LoadedModule load_module(Context& context, BuiltModule& built, unsigned number) {
  auto [code, kernels] = read_code(built.module);
  LoadedModule loaded{&context.device.load(std::move(code))};
  built.module.first_region = loaded.module->origin().region;
  context.log.journal.add(built.module);
  const unsigned constant_bytes = constant_bytes_of(loaded.module->code());
  const int capability = capability_of(built.module.ptx.front());
  for (const ptx::Variable& variable : loaded.module->code().variables) {
    if (variable.space == ptx::Space::shared) continue;
    const unsigned region = loaded.module->region_of(variable);
    const std::span bytes = context.device.memory.bytes(region);
    loaded.initial[region].assign(bytes.begin(),
                                  variable.initial.empty() ? bytes.begin() : bytes.end());
  }
  for (ptx::Kernel& kernel : kernels) {
    const auto [registers, static_shared, local_bytes] = built.resources[kernel.symbol];
    const std::string symbol = kernel.symbol;
    loaded.kernels[symbol] = {loaded.module, number,      std::move(kernel), registers,
                              static_shared, local_bytes, constant_bytes,    capability};
  }
  return loaded;
}

LoadedModule& module_of(const Registered& name) {
  if (!name.module) {
    throw Lacking{fmt::format("{} from a library that was compiled beforehand",
                              ptx::without_parameters(ptx::demangled(name.symbol)))};
  }
  return program_code().modules.at(*name.module);
}

std::optional<unsigned> region_of(const Registered& name) {
  const sim::Module& module = *module_of(name).module;
  const ptx::Variable* variable = module.variable_named(name.symbol);
  return variable != nullptr ? std::optional(module.region_of(*variable)) : std::nullopt;
}

}  // namespace

void load_registered_code(Context& context) {
  ProgramCode& code = program_code();
  if (!std::exchange(code.is_loaded, true)) {
    BuiltCode built = read_built_code(context.settings.code);
    code.misfit = built.misfit;
    for (BuiltModule& module : built.modules)
      code.modules.push_back(
          load_module(context, module, static_cast<unsigned>(code.modules.size())));
  }
  for (const auto& [name, host_pointer] : take_managed_variables()) {
    const auto region = region_of(name);
    if (!region)
      throw Lacking{fmt::format("the managed variable {}, which its device code lacks",
                                ptx::plain_name(name.symbol))};
    // Several files may declare the same one.
    const auto known = std::ranges::find_if(
        code.managed, [&](const auto& each) { return each.second == *region; });
    *host_pointer = known != code.managed.end() ? pointer_to(address_of(known->first))
                                                : context.allocations.share_variable(*region);
    code.managed[*host_pointer] = *region;
  }
}

void reset_variables(Context& context) {
  for (const LoadedModule& module : program_code().modules) {
    for (const auto& [region, initial] : module.initial) {
      const std::span bytes = context.device.memory.bytes(region);
      std::fill(std::ranges::copy(initial, bytes.begin()).out, bytes.end(), std::byte{});
    }
  }
}

KernelCode& kernel_of(Context& context, const void* function) {
  ProgramCode& code = program_code();
  const auto name = registered_kernel(function);
  if (!name) {
    throw Failure{
        function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
        "the function that it was given is not a kernel.",
        "Give it the name of a __global__ function."};
  }
  auto& kernels = module_of(*name).kernels;
  if (!code.misfit.empty()) {
    throw Failure{cudaErrorNoKernelImageForDevice,
                  fmt::format("the program was compiled for {}, which the {} ({}) cannot run.",
                              code.misfit, context.gpu.name, context.gpu.arch.name()),
                  fmt::format("Compile it with -arch={}, or choose another GPU with --gpu.",
                              context.gpu.arch.name())};
  }
  const auto found = kernels.find(name->symbol);
  if (found != kernels.end()) {
    found->second.host_function = function;
    return found->second;
  }
  throw Failure{cudaErrorInvalidDeviceFunction,
                fmt::format("the device code has no kernel {}.", ptx::demangled(name->symbol)),
                "Do not let __CUDA_ARCH__ decide whether a kernel exists, or which of its "
                "instances are used."};
}

std::optional<unsigned> variable_of(Context&, const void* symbol) {
  const auto& managed = program_code().managed;
  if (const auto found = managed.find(symbol); found != managed.end()) return found->second;
  const auto name = registered_variable(symbol);
  return name ? region_of(*name) : std::nullopt;
}

}  // namespace dim3viz::runtime
