#pragma once

// Runs a user's kernel on a real GPU. A fault there poisons its process and an endless kernel holds
// it for good, so that is a child process.

#include "compile/compile.h"
#include "trace/trace.h"

namespace dim3viz {

/// The hidden command that makes this program that child. It takes a folder.
inline constexpr const char* gpu_child_command = "gpu-child";

struct Difference {
  std::uint64_t elements = 0;  ///< Whose numbers are not the same bit for bit.
  double largest = 0;          ///< As a fraction of the buffer's largest magnitude.
};

struct GpuRun {
  std::string device;
  std::optional<double> milliseconds;  ///< Of the second of two launches, if they succeeded.
  unsigned registers = 0;
  DeviceState state;                    ///< As the GPU left it.
  std::vector<Difference> differences;  ///< For each buffer, if the trace is complete.
  std::vector<Finding> findings;
};

/// Repeats the launch that `trace` came from, on memory that `options` prepare in the same way.
/// Throws std::runtime_error if it could not be tried.
GpuRun run_on_gpu(const Compiled& compiled, const ptx::Kernel& kernel, const sim::Program& program,
                  const TraceOptions& options, const Trace& trace, Progress& progress);

/// The child's work.
void serve_gpu_run(const std::filesystem::path& folder);

Difference compare(const ptx::Element& element, std::span<std::byte> a, std::span<std::byte> b);

}  // namespace dim3viz
