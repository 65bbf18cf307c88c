#include <fmt/format.h>

#include <algorithm>

#include "ptx/kernel.h"
#include "sim/analysis.h"

namespace dim3viz::sim {
namespace {

constexpr std::size_t most_steps = 1U << 20U;

/// Parameters come first, so that running off the end of the arrays leaves the frame.
unsigned lay_out_frame(Context& context) {
  const ptx::Function& function = context.function;
  context.frame.resize(function.variables.size());
  std::uint64_t size = 0;
  for (const Space space : {Space::parameter, Space::local}) {
    for (std::size_t i = function.is_kernel ? function.parameters.size() : 0;
         i < function.variables.size(); ++i) {
      const ptx::Variable& variable = function.variables[i];
      if (variable.space != space) continue;
      const std::uint64_t offset = round_up(size, variable.alignment);
      size = offset + variable.size;
      if (size > largest_frame) {
        throw Unsupported(
            fmt::format("{} needs more than the 512 KiB of local memory that a thread may have. "
                        "Make its arrays smaller.",
                        function.name));
      }
      context.frame[i] = {static_cast<unsigned>(offset), static_cast<unsigned>(variable.size)};
    }
  }
  return static_cast<unsigned>(size);
}

/// Labels name instructions until the function is decoded, and steps from then on.
void retarget(std::span<Step> steps, const std::vector<unsigned>& step_of, Program& program) {
  for (Step& step : steps) {
    if (step.flow == Flow::branch) step.target = step_of[step.target];
    if (step.flow != Flow::table) continue;
    for (unsigned& target : program.tables[step.target]) target = step_of[target];
  }
}

Routine decode_function(Context context, bool optimised) {
  const ptx::Function& function = context.function;
  Program& program = context.program;
  Routine routine{.start = static_cast<unsigned>(program.steps.size()),
                  .registers = function.registers + Context::spares,
                  .local_size = lay_out_frame(context)};
  for (const unsigned i : function.parameters)
    routine.signature.arguments.push_back(context.frame[i]);
  for (const unsigned i : function.results) routine.signature.results.push_back(context.frame[i]);

  find_locals(context, routine);
  context.accumulators = accumulators_of(function);

  std::vector<unsigned> step_of;
  for (const ptx::Instruction& instruction : function.body) {
    step_of.push_back(static_cast<unsigned>(program.steps.size()));
    Decoder(context, instruction).decode();
    if (program.steps.size() >= most_steps)
      throw Unsupported("The kernel has more than 2^20 instructions. Unroll it less.");
  }
  step_of.push_back(static_cast<unsigned>(program.steps.size()));
  program.steps.push_back({.flow = function.is_kernel ? Flow::exit : Flow::leave});

  const std::span steps = std::span(program.steps).subspan(routine.start);
  retarget(steps, step_of, program);
  if (optimised) fuse_products(steps, routine.start);
  const Body body{program, routine, steps};
  find_joins(body);
  find_fates(body);
  const std::vector<unsigned> segments = find_segments(body);
  find_unset_registers(body, segments);
  routine.code = &function;
  routine.step_of = std::move(step_of);
  if (function.named) routine.function = &function;
  streamline(body, segments, function.is_kernel);
  return routine;
}

/// After the declared variables come the system's bytes, and then the launch's.
void finish_shared_memory(Program& program, std::uint64_t dynamic_alignment) {
  std::uint64_t end = round_up<std::uint64_t>(program.static_shared, 16);
  for (Region& region : program.shared_layout) {
    if (region.role != Region::reserved_shared) continue;
    region.shared_offset = end;
    end += region.size;
  }
  if (program.heeds_places) end = round_up(end, std::min<std::uint64_t>(dynamic_alignment, 1024));
  program.dynamic_shared_offset = end;
  for (Region& region : program.shared_layout) {
    if (region.role == Region::dynamic_shared) region.shared_offset = end;
  }
}

Kernel describe_kernel(const Module& module, const ptx::Function& function) {
  Kernel kernel{.most_threads = function.most_threads,
                .cluster = std::bit_cast<Dim3>(function.cluster)};
  std::uint64_t end = 0;
  for (const unsigned i : function.parameters) {
    const ptx::Variable& parameter = function.variables[i];
    if (parameter.space != Space::parameter)
      throw Unsupported("A parameter of the kernel is not declared as .param.");
    if (kernel.parameters.empty()) kernel.first_parameter = module.region_of(parameter);
    const std::uint64_t offset = round_up(end, parameter.alignment);
    end = offset + parameter.size;
    if (end > largest_frame) throw Unsupported("The kernel's parameters are too large for a GPU.");
    kernel.parameters.push_back(
        {static_cast<unsigned>(offset), static_cast<unsigned>(parameter.size)});
    if (parameter.size == 8 && parameter.type.size == 8 && parameter.type.is_integer())
      kernel.words.push_back(static_cast<unsigned>(offset));
  }
  kernel.parameter_bytes = static_cast<unsigned>(end);
  return kernel;
}

/// Cooperative groups read all three axes to rank a thread, whatever the launch's shape. In a file
/// that has them, a line that reads both `y` and `z` is taken for that.
int dimensions_of(const ptx::Module& module, const std::vector<const ptx::Function*>& functions) {
  constexpr unsigned y = 1, z = 2;
  std::map<ptx::SourceLine, unsigned> axes;
  for (const ptx::Function* function : functions) {
    for (const ptx::Instruction& instruction : function->body) {
      for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind != ptx::Operand::symbol || !operand.name.starts_with('%')) continue;
        axes[instruction.line] |= operand.name.ends_with(".y")   ? y
                                  : operand.name.ends_with(".z") ? z
                                                                 : 0;
      }
    }
  }
  const bool has_groups = std::ranges::any_of(module.files, [](const auto& file) {
    return file.second.find("cooperative_groups") != std::string::npos;
  });
  unsigned read = 0;
  for (const auto& [line, each] : axes) read |= has_groups && each == (y | z) ? 0 : each;
  return 1 + std::bit_width(read);
}

struct Linked {
  Program program;
  std::vector<const ptx::Function*> functions;  ///< For each routine.
};

/// Whether it may run a function that it does not name.
bool follows_pointers(const Program& program) {
  return program.uses_runtime || std::ranges::any_of(program.steps, [](const Step& step) {
           return step.flow == Flow::call && step.in[0] >= 0;
         });
}

/// Without `children`, the routines of the kernels that it launches stay empty.
Linked decode_program(const Module& module, const ptx::Function& kernel, bool children,
                      std::optional<std::uint64_t> dynamic_offset = {}) {
  Program program{
      .module = &module, .files = module.code().files, .most_threads = kernel.most_threads};
  Symbols symbols(module, kernel, program, dynamic_offset);
  std::vector<const ptx::Function*> decoded;
  for (unsigned i = 0; i < symbols.needed().size(); ++i) {
    const ptx::Function& function = *symbols.needed()[i];
    Context context{function, program, symbols};
    if (function.is_kernel) {
      program.kernels[i] = describe_kernel(module, function);
      context.first_parameter = program.kernels[i].first_parameter;
    }
    const bool wanted = children || i == 0 || !function.is_kernel;
    program.routines.push_back(wanted ? decode_function(context, !module.code().debug) : Routine{});
    if (wanted) decoded.push_back(&function);
    if (i + 1 < symbols.needed().size() || !follows_pointers(program)) continue;
    for (const ptx::Function* target : module.pointed_to()) {
      if (program.uses_runtime || !target->is_kernel) symbols.need(*target);
    }
  }
  program.dimensions = dimensions_of(module.code(), decoded);
  finish_shared_memory(program, symbols.dynamic_alignment);
  program.kernels[0].static_shared = program.static_shared;
  return {std::move(program), symbols.needed()};
}

/// All the kernels' shared variables lie side by side, but each kernel counts only its own.
void tell_kernels_apart(const Module& module, Linked& linked) {
  const std::vector<ptx::Kernel> named = ptx::list_kernels(module.code(), {});
  Program& program = linked.program;
  for (auto& [routine, kernel] : program.kernels) {
    const ptx::Function& function = *linked.functions[routine];
    const Program alone = decode_program(module, function, false).program;
    kernel.name = std::ranges::find(named, function.name, &ptx::Kernel::symbol)->name;
    kernel.static_shared = alone.static_shared;
    if (routine != 0) continue;
    program.static_shared = alone.static_shared;
    program.uses_dynamic_shared = alone.uses_dynamic_shared;
    program.dimensions = alone.dimensions;
  }
}

}  // namespace

Program link(const Module& module, const ptx::Function& kernel) {
  Linked linked = decode_program(module, kernel, true);
  if (linked.program.heeds_places)
    linked = decode_program(module, kernel, true, linked.program.dynamic_shared_offset);
  if (linked.program.uses_runtime) tell_kernels_apart(module, linked);

  return std::move(linked.program);
}

}  // namespace dim3viz::sim
