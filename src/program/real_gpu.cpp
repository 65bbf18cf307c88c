#include "program/real_gpu.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "capture/capture.h"
#include "capture/matching.h"
#include "compile/nvcc.h"
#include "program/process.h"
#include "program/unit.h"

namespace dim3viz {
namespace {

/// Finds the GPU as the program would, so that `CUDA_VISIBLE_DEVICES` counts.
constexpr std::string_view gpu_probe = R"(#include <cstdio>
int main() {
  cudaDeviceProp gpu;
  const cudaError_t error = cudaGetDeviceProperties(&gpu, 0);
  if (error == cudaSuccess) std::printf("%d%d %s", gpu.major, gpu.minor, gpu.name);
  if (error != cudaSuccess) std::printf("%s", cudaGetErrorString(error));
  return error != cudaSuccess;
}
)";

std::filesystem::path build_for_real(const Nvcc& nvcc, std::vector<std::string> arguments) {
  std::filesystem::path executable = nvcc.folder() / "program";
  arguments.insert(arguments.end(), {"-o", executable});
  const ChildResult result = nvcc.run(arguments);
  if (result.status != 0)
    throw std::runtime_error(
        fmt::format("nvcc could not build it for the real GPU:\n{}", trimmed(result.output)));
  return executable;
}

std::vector<std::string> real_arguments(const ProgramRequest& request, const Arch& arch,
                                        const Nvcc& nvcc) {
  const BuildFlags flags(request.nvcc_flags, arch);
  if (!flags.target.misfit.empty())
    throw std::runtime_error(
        fmt::format("This GPU is {}, and cannot run code for {}. Change -arch.", arch.name(),
                    flags.target.misfit));
  std::vector<std::string> arguments = flags.compile;
  arguments.insert(arguments.end(), flags.link.begin(), flags.link.end());
  arguments.insert(
      arguments.end(),
      {"-gencode", fmt::format("arch={},code={}", flags.target.source, flags.target.machine),
       fmt::format("-rdc={}", flags.relocatable), "-isystem", write_fallback_headers(nvcc)});
  if (flags.device_debug || request.mode == Mode::written) arguments.emplace_back("-G");
  if (!flags.language.empty()) arguments.insert(arguments.end(), {"-x", flags.language});
  arguments.insert(arguments.end(), request.files.begin(), request.files.end());
  for (const std::string& library : flags.libraries) arguments.push_back("-l" + library);
  return arguments;
}

Finding output_difference(const std::string& simulated, const std::string& real,
                          const std::string& gpu) {
  const auto ours = lines_of(simulated), theirs = lines_of(real);
  const auto [own, other] = std::ranges::mismatch(ours, theirs);
  const auto quoted = [](auto line, auto end) {
    return line == end ? "nothing" : fmt::format("\"{:.200}\"", *line);
  };
  return {
      Severity::warning, Code::gpu_differs,
      fmt::format("Line {} of the output is {} on the {}, but {} here.", own - ours.begin() + 1,
                  quoted(other, theirs.end()), gpu, quoted(own, ours.end())),
      "Times, addresses, the GPU's properties, the order of threads' printing and the last digits "
      "of floats may differ. If it is none of these, look for a race or an unset value."};
}

/// The runs are still compared if the real one cannot be measured.
class RealTimes {
 public:
  RealTimes() {
    try {
      capture_.emplace();
    } catch (const std::runtime_error& error) {
      failure_ = error.what();
    }
  }

  std::vector<std::string> environment() const {
    return capture_ ? capture_->environment() : std::vector<std::string>();
  }

  /// Returns what the summary must add if there are no times.
  std::string add_to(Recording& simulated, Progress& progress) {
    try {
      if (capture_) simulated.measured = capture_->read(progress).measured;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      failure_ = error.what();
    }
    if (!simulated.measured) return " Its times were not measured. " + failure_;
    match_recorded_events(simulated, *simulated.measured);
    return "";
  }

 private:
  std::optional<Capture> capture_;
  std::string failure_;
};

RealRun run_for_real(const ProgramRequest& request, Recording& simulated, Progress& progress) {
  const Nvcc nvcc("the program", progress, build_time_limit);
  const auto build_and_repeat = [&](const std::vector<std::string>& arguments,
                                    const std::vector<std::string>& environment) {
    return run_process(build_for_real(nvcc, arguments), request, Connection::repeated, environment,
                       progress);
  };
  const ProcessEnd probe = build_and_repeat({nvcc.write("probe.cu", gpu_probe)}, {});
  if (probe.status != 0) {
    throw std::runtime_error(
        fmt::format("There is no GPU that can be used ({}). Leave out --on-gpu, or run this where "
                    "there is one.",
                    probe.output));
  }
  const std::string gpu = probe.output.substr(probe.output.find(' ') + 1);
  const Arch& arch = arch_for(std::stoi(probe.output));
  RealTimes times;
  const ProcessEnd end = build_and_repeat(real_arguments(request, arch, nvcc), times.environment());

  RealRun run{
      .ran = true, .exit_status = end.status, .same_output = end.output == simulated.output};
  if (!run.same_output)
    simulated.remarks.push_back({output_difference(simulated.output, end.output, gpu)});
  if (end.status != simulated.exit_status) {
    simulated.remarks.push_back(
        {{Severity::error, Code::gpu_differs,
          fmt::format("The program exited with status {} on the {}, but with {} here.", end.status,
                      gpu, simulated.exit_status),
          "If it reads input, give that as a file, with < FILE. Otherwise build it with nvcc and "
          "run it by itself, to see its messages."}});
  }
  const bool same = run.same_output && end.status == simulated.exit_status;
  run.summary =
      fmt::format("On the {}, the program {}{}.", gpu,
                  same ? "printed the same and exited with the same status" : "behaved differently",
                  same && end.output.size() == most_kept_output
                      ? ", but only the first 1 MiB of its output was compared"
                      : "");
  run.summary += times.add_to(simulated, progress);
  return run;
}

}  // namespace

RealRun compare_with_real_gpu(const ProgramRequest& request, Recording& simulated,
                              Progress& progress) {
  const bool has_error = std::ranges::any_of(simulated.remarks, [](const recorded::Remark& each) {
    return each.finding.severity == Severity::error;
  });
  if (has_error || simulated.ending != recorded::Ending::exited)
    return {.summary = fmt::format("The program was not run on a real GPU, since it {}.",
                                   has_error ? "has an error" : "did not reach its end here")};
  try {
    return run_for_real(request, simulated, progress);
  } catch (const std::runtime_error& error) {
    return {.failed = true, .summary = fmt::format("--on-gpu: {}", error.what())};
  }
}

}  // namespace dim3viz
