#include "sim/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/numbers.h"
#include "launch/notation.h"

namespace dim3viz::sim {
namespace {

/// More than 8 are not portable, and a program has to ask for them.
constexpr unsigned largest_cluster = 16;

std::optional<Finding> cluster_misfit(const Kernel& kernel, const Launch& launch,
                                      const Arch& arch) {
  const Dim3 cluster = kernel.cluster_in(launch);
  const auto refusal = [](std::string cause, std::string fix) {
    return Finding{Severity::error, Code::cluster_size, std::move(cause), std::move(fix)};
  };
  if (launch.cluster != cluster && launch.cluster != Dim3(1)) {
    return refusal(
        fmt::format("The launch asks for clusters of {} blocks, but the kernel declares {}.",
                    shape(launch.cluster), shape(cluster)),
        "State the cluster in only one place.");
  }
  if (cluster == Dim3(1)) return std::nullopt;
  if (arch.capability < 90) {
    return refusal(fmt::format("The launch has clusters, which {} lacks.", arch.label()),
                   "Use a GPU of compute capability 9.0 or later.");
  }
  if (product(cluster) == 0 || product(cluster) > largest_cluster) {
    return refusal(fmt::format("A cluster cannot have {}.", counted(product(cluster), "block")),
                   "Give it from 1 to 8, which every GPU with clusters allows.");
  }
  if (launch.grid % cluster == Dim3(0)) return std::nullopt;
  return refusal(fmt::format("The grid of {} blocks cannot be divided into clusters of {}.",
                             shape(launch.grid), shape(cluster)),
                 fmt::format("Round the grid up to {}, and guard the spare blocks' work.",
                             shape((launch.grid + cluster - 1U) / cluster * cluster)));
}

}  // namespace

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
  if (auto refusal = cluster_misfit(kernel, launch, arch)) return refusal;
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
