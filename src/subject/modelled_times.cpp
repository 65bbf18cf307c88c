#include "subject/modelled_times.h"

#include "trace/run.h"
#include "trace/sampling.h"

namespace dim3viz {
namespace {

/// A sample takes about so many of the warp instructions that the first run counted.
constexpr double sampled_instructions = 4e6;
constexpr double fewest_sampled_blocks = 2, most_sampled_blocks = 256;

/// Empty for all the blocks.
std::vector<Dim3> sample_for_time(const KernelPass& pass) {
  const Trace& trace = pass.trace;
  const auto instructions = static_cast<double>(trace.total().instructions);
  if (trace.complete && (pass.effort.all_blocks || trace.cooperative || !trace.children.empty() ||
                         instructions <= sampled_instructions))
    return {};
  const double count = sampled_instructions / instructions * static_cast<double>(trace.blocks_run);
  return even_sample(
      pass.options.launch.grid,
      static_cast<unsigned>(std::clamp(count, fewest_sampled_blocks, most_sampled_blocks)));
}

/// Loads the other build beside the one that the device has, with the same values in its variables.
const sim::Program& load_beside(DeviceState& state, const KernelPass& pass,
                                const Compiled& optimised, const ptx::Kernel& kernel) {
  const sim::Module& module = state.device.load(optimised.module);
  const sim::Memory& memory = state.device.memory;
  const std::vector<ptx::Variable>& written = pass.module->code().variables;
  for (const ptx::Variable& variable : module.code().variables) {
    const auto same = std::ranges::find(written, variable.name, &ptx::Variable::name);
    // A table of functions must keep those of its own build.
    if (same == written.end() || same->size != variable.size ||
        variable.space == sim::Space::shared ||
        std::ranges::count(variable.initial, ptx::Operand::symbol, &ptx::Operand::kind) > 0)
      continue;
    std::ranges::copy(memory.bytes(pass.module->region_of(*same)),
                      memory.bytes(module.region_of(variable)).begin());
  }
  return module.program(kernel.symbol);
}

/// With a null `optimised`, it runs the pass's own code. Empty if that goes wrong, as it may where
/// blocks wait for others that the sample lacks.
std::optional<Estimate> run_for_time(const KernelPass& pass, const Compiled* optimised,
                                     const Launch& launch, std::vector<Dim3> sample,
                                     const GpuModel& gpu, Progress& progress) try {
  DeviceState state = load_arguments(pass, progress);
  const sim::Program* program = pass.program;
  if (optimised != nullptr) {
    const auto kernel =
        std::ranges::find(optimised->kernels, pass.kernel->signature, &ptx::Kernel::signature);
    if (kernel == optimised->kernels.end()) return std::nullopt;
    program = &load_beside(state, pass, *optimised, *kernel);
  }
  const TraceOptions options{.launch = pass.options.launch,
                             .arch = pass.options.arch,
                             .sms = pass.options.sms,
                             .sample = std::move(sample),
                             .budget = pass.options.budget,
                             .finds_races = false};
  if (!can_launch(*program, options)) return std::nullopt;
  Trace trace{.state = {std::move(state.device), std::move(state.parameters)}};
  Precautions precautions;
  trace_in_place(*program, options, precautions, trace, progress);
  progress.check();
  if (trace.has_error() || trace.blocks_run < trace.blocks_chosen) return std::nullopt;
  return estimate_launch(trace, *program, launch, gpu);
} catch (const sim::Unsupported&) {
  return std::nullopt;
}

std::optional<Estimate> model_pass(const KernelPass& pass, const Compiled& code,
                                   const GpuModel& gpu, Progress& progress) {
  const Trace& trace = pass.trace;
  if (!pass.ran() || trace.has_error() || trace.blocks_run < trace.blocks_chosen)
    return std::nullopt;
  Launch launch = pass.options.launch;
  // Only a sequence's first launch has its own registers already.
  if (const auto found = code.resources.find(pass.kernel->symbol);
      found != code.resources.end() &&
      (launch.regs == 0 || (pass.earlier != nullptr && pass.real == nullptr)))
    launch.regs = found->second.registers;
  const Compiled* optimised = code.optimised.get();
  // The pass's own sample is mostly of the grid's edges, which are not typical.
  if (optimised != nullptr || !trace.complete) {
    const std::vector<Dim3> sample = sample_for_time(pass);
    if (auto estimate = run_for_time(pass, optimised, launch, sample, gpu, progress))
      return estimate;
    if (optimised != nullptr && !sample.empty()) {
      if (auto estimate = run_for_time(pass, optimised, launch, pass.options.sample, gpu, progress))
        return estimate;
    }
  }
  return estimate_launch(trace, *pass.program, launch, gpu);
}

}  // namespace

std::optional<double> ModelledTimes::total() const {
  double sum = 0;
  for (const std::optional<Estimate>& pass : passes) {
    if (!pass) return std::nullopt;
    sum += pass->microseconds;
  }
  return sum;
}

ModelledTimes model_times(const KernelRun& run, const GpuModel& gpu, Progress& progress) {
  ModelledTimes times{gpu.name};
  const Compiled& code = run.question.code->compiled;
  for (const KernelPass& pass : run.passes)
    times.passes.push_back(model_pass(pass, code, gpu, progress));
  for (const KernelPass& rival : run.rivals)
    times.rivals.push_back(model_pass(rival, code, gpu, progress));
  return times;
}

std::string basis_of(const Estimate& estimate) {
  return std::string(estimate.unoptimised ? "of the slow -G build" : "of optimised code") +
         (estimate.sampled ? ", from a sample of its blocks" : "");
}

}  // namespace dim3viz
