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
    if (fault.finding.severity == Severity::error && fault.finding.code != Code::race)
      return std::string(name_of(fault.finding.code));
  }
  return "";
}

KernelTiming::Trial try_pass(const LoadedCode& code, const KernelPass& pass, KernelTiming& timing,
                             bool judged, Progress& progress) {
  KernelTiming::Trial trial{.launch = pass.options.launch, .problem = danger_in(pass)};
  if (!trial.problem.empty()) return trial;
  const GpuRun run =
      run_on_gpu(code.compiled, *pass.kernel, *pass.program, pass.options, pass.trace, progress);
  if (!run.device.empty()) timing.device = run.device;
  trial.milliseconds = run.milliseconds;
  if (!run.milliseconds) trial.problem = "failed";
  if (judged)
    timing.findings.insert(timing.findings.end(), run.findings.begin(), run.findings.end());
  return trial;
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
  KernelPass pass{first.kernel, first.program, first.options};
  // The work has to stay the same, but a buffer may have an element for each block.
  pass.options.recorders.clear();
  pass.options.selected.reset();
  pass.options.arguments.clear();
  for (const Argument& argument : first.trace.arguments) {
    if (!argument.value.empty() && (argument.given || !argument.grows))
      pass.options.arguments.push_back(argument.input.name + "=" + argument.value);
  }
  for (const Dim3 block : blocks_to_try(launch.dimensions())) {
    Launch& tried = pass.options.launch;
    tried.block = block;
    tried.grid = min((launch.reach() + Size3(block - 1U)) / Size3(block), Size3(~0U));
    tried.shared = static_cast<unsigned>(ceil_div<std::uint64_t>(
        std::uint64_t{launch.shared} * tried.threads_per_block(), launch.threads_per_block()));
    pass.trace = trace_kernel(*pass.program, *pass.kernel, pass.options, progress);
    timing.sweep.push_back(try_pass(*question.code, pass, timing, false, progress));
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
          fmt::format("its {} has to be mended first", pass.ran() ? danger + " error" : "launch"));
  }
  for (const KernelPass& pass : run.passes) {
    timing->passes.push_back(try_pass(code, pass, *timing, true, progress));
    timing->compared &= pass.trace.complete;
  }
  for (const KernelPass& pass : run.rivals)
    timing->rivals.push_back(try_pass(code, pass, *timing, false, progress));
  if (question.sweep) sweep(run.question, run.passes.front(), *timing, progress);
  return timing;
}

}  // namespace dim3viz
