#include "workspace/kernel_timing.h"

#include <fmt/format.h>
#include "gpu/devices.h"
#include "on_gpu/gpu_run.h"
#include "subject/kernel_run.h"

namespace dim3viz {
namespace {

/// A kernel that faults or never ends can stall the display that the GPU also drives.
std::string danger_in(const KernelPass& pass) {
  if (!pass.ran()) return "illegal";
  for (const sim::Fault& fault : pass.trace.faults) {
    if ((fault.finding.severity == Severity::error && fault.finding.code != Code::race) ||
        fault.finding.code == Code::past_the_data)
      return std::string(name_of(fault.finding.code));
  }
  return "";
}

KernelTiming::Trial trial_of(const KernelPass& pass, const GpuRun& run) {
  return {pass.options.launch, run.milliseconds, run.milliseconds ? "" : "failed"};
}

KernelTiming::Trial try_alone(const LoadedCode& code, const KernelPass& pass, Progress& progress) {
  if (std::string danger = danger_in(pass); !danger.empty())
    return {.launch = pass.options.launch, .problem = std::move(danger)};
  return trial_of(pass, run_on_gpu(code.compiled, {&pass, 1}, progress).at(0));
}

std::vector<Dim3> blocks_to_try(int dimensions) {
  if (dimensions == 1)
    return {{32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {512, 1, 1}, {1024, 1, 1}};
  if (dimensions == 2)
    return {{8, 4, 1}, {8, 8, 1}, {16, 8, 1}, {16, 16, 1}, {32, 8, 1}, {32, 16, 1}, {32, 32, 1}};
  return {{4, 4, 2}, {4, 4, 4}, {8, 4, 4}, {8, 8, 4}, {8, 8, 8}, {16, 8, 8}};
}

void sweep(const RunQuestion& question, const KernelPass& first, KernelTiming& timing,
           Progress& progress) {
  const Launch& launch = first.options.launch;
  // The work has to stay the same, but a buffer may have an element for each block.
  LaunchRequest request{first.options};
  request.recorders.clear();
  request.selected.reset();
  request.effort.hurry = true;
  request.real = first.real;
  for (const Argument& argument : first.arguments) {
    if (!argument.value.empty() && argument.origin != Origin::recorded &&
        (argument.origin != Origin::guessed || !argument.grows))
      request.arguments.push_back(argument.input.name + "=" + argument.value);
  }
  for (const Dim3 block : blocks_to_try(launch.dimensions())) {
    Launch& tried = request.launch;
    tried.block = block;
    tried.grid = min((launch.reach() + Size3(block - 1U)) / Size3(block), Size3(~0U));
    tried.shared = static_cast<unsigned>(ceil_div<std::uint64_t>(
        std::uint64_t{launch.shared} * tried.threads_per_block(), launch.threads_per_block()));
    const KernelPass pass = trace_kernel(first.module, *first.kernel, request, progress);
    timing.sweep.push_back(try_alone(*question.code, pass, progress));
  }
}

}  // namespace

std::shared_ptr<const KernelTiming> time_kernels(const TimingQuestion& question,
                                                 Progress& progress) {
  auto timing = std::make_shared<KernelTiming>();
  timing->device = list_devices().front().name;
  const KernelRun& run = *question.run;
  const LoadedCode& code = *run.question.code;
  timing->compared = true;
  for (const KernelPass& pass : run.passes) {
    if (const std::string danger = danger_in(pass); !danger.empty())
      throw std::runtime_error(
          fmt::format("its {} has to be fixed first", pass.ran() ? danger + " error" : "launch"));
  }
  std::vector<GpuRun> runs = run_on_gpu(code.compiled, run.passes, progress);
  runs.resize(run.passes.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    timing->passes.push_back(trial_of(run.passes[i], runs[i]));
    timing->findings.insert(timing->findings.end(), runs[i].findings.begin(),
                            runs[i].findings.end());
    timing->compared &= run.passes[i].trace.complete;
  }
  for (const KernelPass& pass : run.rivals)
    timing->rivals.push_back(try_alone(code, pass, progress));
  if (question.sweep) sweep(run.question, run.passes.front(), *timing, progress);
  return timing;
}

}  // namespace dim3viz
