#include "sim/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace dim3viz::sim {

std::string Program::file_of(unsigned line) const {
  const auto file = files.find(lines[line].file);
  return file == files.end() ? "" : file->second;
}

std::string Program::place(unsigned line) const {
  if (line == 0) return "library code";
  return fmt::format("{}:{}", std::filesystem::path(file_of(line)).filename().string(),
                     lines[line].number);
}

void refuse(const Program& program, unsigned line, std::string_view what) {
  throw Unsupported(fmt::format(
      "{}: The kernel uses {}. dim3viz cannot run that; docs/interpreter.md lists what it can.",
      program.place(line), what));
}

std::optional<Finding> misfit(const Kernel& kernel, const Launch& launch, const Arch& arch) {
  const unsigned limit = launch.opt_in ? arch.shared_with_opt_in() : arch.shared_per_block();
  if (kernel.static_shared + launch.shared > limit) {
    return Finding{
        Severity::error, Code::shared_memory,
        fmt::format("The kernel declares {} bytes of shared memory and the launch adds {}, but a "
                    "block may have {}.",
                    kernel.static_shared, launch.shared, limit),
        "Make its shared arrays or the launch's dynamic shared memory (--shared) smaller."};
  }
  if (kernel.most_threads == 0 || launch.threads_per_block() <= kernel.most_threads)
    return std::nullopt;
  return Finding{
      Severity::error, Code::threads_per_block,
      fmt::format("The block has {} threads, but the kernel's __launch_bounds__ allow {}.",
                  launch.threads_per_block(), kernel.most_threads),
      "Use a smaller block."};
}

void Kernel::pass(std::span<const std::byte> bytes, Memory& memory) const {
  for (unsigned i = 0; i < parameters.size(); ++i) {
    std::ranges::copy(bytes.subspan(parameters[i].offset, parameters[i].size),
                      memory.bytes(first_parameter + i).begin());
  }
}

}  // namespace dim3viz::sim
