#pragma once

// Runs a user's kernel on a real GPU. A fault there poisons its process and an endless kernel holds
// it for good, so that is a child process.

#include "compile/compile.h"
#include "guess/pass.h"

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
  /// Buffers by their regions, as the GPU left them: the launch's own, and for the last launch all.
  std::map<unsigned, std::string> bytes;
  std::vector<Difference> differences;  ///< For each buffer, if the trace is complete.
  std::vector<Finding> findings;
};

/// Repeats these launches, which all ran, in one process, so that pointers stay valid between them.
/// The results end at the first launch that fails. Throws std::runtime_error if none could be
/// tried.
std::vector<GpuRun> run_on_gpu(const Compiled& compiled, std::span<const KernelPass> passes,
                               Progress& progress);

/// The child's work.
void serve_gpu_run(const std::filesystem::path& folder);

Difference compare(const ptx::Element& element, std::span<std::byte> a, std::span<std::byte> b);

}  // namespace dim3viz
