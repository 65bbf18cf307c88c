#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "base/progress.h"
#include "sim/block.h"
#include "sim/module.h"

namespace dim3viz::sim {

/// How a kernel is launched.
struct Configuration {
  Launch launch;  ///< It must be legal, and must not be a `misfit`.
  Arch arch = arch_for(90);
  std::uint64_t budget = 50'000'000;  ///< Warp instructions for each block.
  std::vector<Dim3> only;             ///< The blocks to run, in order. Empty for all of them.
  /// With more than one, stretches of the blocks run at the same time. If one stretch writes what
  /// another touches, the result depends on timing, and it is for the observers to notice. If a
  /// later block than the first heeds an atomic or a flag, the launch is abandoned.
  unsigned workers = 1;
  /// If false, each block runs only until it waits for others, and no child grid starts.
  bool finish = true;
  unsigned sms = 0;  ///< Of the GPU, or 0 for the typical one of its architecture.
  /// Cancelling throws nothing, and the outcome has what had happened until then.
  bool keeps_partial = false;
};

/// Adds observers to a worker, before it runs its first block.
using Observe = std::function<void(Block& worker)>;

struct Outcome {
  std::deque<Block> workers;  ///< In the order of their blocks, with their faults and their output.
  bool finished = false;      ///< No fault stopped the launch, and it was not abandoned.
  bool cancelled = false;
  std::uint64_t blocks_run = 0;     ///< To their end.
  std::uint64_t longest_block = 0;  ///< In warp instructions, up to its end or its first wait.
};

/// A simulated GPU. Its allocations, its heap and its modules' variables last from one launch to
/// the next, at the same addresses. It runs exactly what it is given.
class Device {
 public:
  Device() = default;
  /// Starts with a module whose origin is zero. Devices that share one decode its kernels once.
  explicit Device(std::shared_ptr<const Module> first);

  const Module& load(ptx::Module code);

  /// As `cudaMalloc`, but filled with zeros. Faults call it `name`, and count in elements of
  /// `element_size`. Returns its region. Throws std::invalid_argument if it is too large.
  unsigned allocate(std::string name, Count bytes, std::uint64_t element_size);

  /// `program` comes from one of this device's modules, and `parameters` are laid out as its first
  /// `Kernel` says. Throws Unsupported and Cancelled.
  Outcome launch(const Program& program, const Configuration& configuration,
                 std::span<const std::byte> parameters, const Observe& observe, Progress& progress);

  /// A device in the same state, whose launches leave this one as it is.
  Device copy() const;

  Memory memory;

 private:
  void prepare(const Program& program, const Launch& launch, std::span<const std::byte> parameters);

  std::vector<std::shared_ptr<const Module>> modules_;
};

}  // namespace dim3viz::sim
