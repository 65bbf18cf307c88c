// A kernel's launch of another. The child runs once its parent's grid has ended: see grids.cpp.

#include "sim/launching.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "launch/check.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "sim/module.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

enum Handle : std::uint8_t { legacy = 1, per_thread, tail, fire_and_forget, first_made };
enum Mistake : std::uint8_t { no_kernel, illegal, private_memory, too_deep };

void reject(const Caller& caller, Mistake mistake, std::string_view what, std::string_view fix) {
  caller.report(Severity::error, {Code::child_launch, caller.warp.line, mistake}, what, fix);
}

std::optional<Finding> illegality(const Launch& launch, const Kernel& kernel, const Arch& arch) {
  if (!is_legal(launch, arch)) return check(launch, arch, std::nullopt).front();
  return misfit(kernel, launch, arch);
}

/// Only a parameter that is a whole word is looked at: two fields could spell any address.
bool passes_private_memory(const Caller& caller, const Child& child, const Kernel& kernel) {
  const std::span bytes = caller.warp.block.memory.bytes(child.parameters);
  return std::ranges::any_of(kernel.words, [&](unsigned offset) {
    Word address = 0;
    std::memcpy(&address, &bytes[offset], sizeof address);
    const Window window = window_at(caller.warp, caller.lane, address);
    return (window.space == Space::local || window.space == Space::shared) &&
           window.holds(address, 1);
  });
}

Status vet(const Caller& caller, const Child& child) {
  const Block& block = caller.warp.block;
  const Kernel& kernel = block.program.kernels.at(child.routine);
  if (const auto finding = illegality(child.launch, kernel, block.arch)) {
    reject(caller, illegal,
           fmt::format("fails to launch {} with grid {} and block {}. {}", kernel.name,
                       tuple(child.launch.grid), tuple(child.launch.block), finding->cause),
           finding->fix);
    return Status::invalid_configuration;
  }
  if (passes_private_memory(caller, child, kernel)) {
    reject(caller, private_memory,
           fmt::format("gives {} a pointer to its local or shared memory.", kernel.name),
           "A child can reach only global memory: put the data there.");
    return Status::invalid_value;
  }
  if (child.depth > Children::most_unfinished) {
    reject(caller, too_deep,
           fmt::format("fails to launch {}, since {} grids wait for their children already.",
                       kernel.name, grouped(Children::most_unfinished)),
           "End the recursion sooner, or launch into cudaStreamTailLaunch.");
    return Status::too_many_pending;
  }
  return Status::success;
}

void count_launch(const Caller& caller, const Launch& launch) {
  Children& children = caller.warp.block.children;
  children.threads += launch.threads();
  if (++children.launches > Children::most_grids || children.threads > Children::most_threads) {
    caller.warp.block.stop(Code::budget, caller.warp.site(caller.lane),
                           "goes past the 65,536 child grids, of 2^27 threads in all, that can be "
                           "traced.",
                           "Make sure that the recursion ends, or trace smaller data.");
  }
  if (children.launched.size() < Children::most_unfinished) return;
  caller.report(Severity::warning, {Code::pending_launches, caller.warp.line},
                "launches a grid after its own grid has already launched 2,048.",
                "That fails if they are all still pending: launch fewer and larger grids, or raise "
                "cudaLimitDevRuntimePendingLaunchCount.");
}

}  // namespace

Word fresh_handle(Children& children) { return first_made + children.handles++; }

Word stream_of(const Caller& caller, Word handle) {
  Block& block = caller.warp.block;
  if (handle == fire_and_forget) return fresh_handle(block.children);
  if (handle > per_thread) return handle;
  // Each block has a default stream of its own.
  const unsigned thread =
      handle == per_thread ? caller.warp.index * warp_size + caller.lane + 1 : 0;
  return Word{1} << 63U | linear<Word>(block.index, block.launch.grid) << 11U | thread;
}

Word prepare_launch(const Caller& caller) {
  Block& block = caller.warp.block;
  const Program& program = block.program;
  const auto kernel = program.kernels.find(program.routine_at(caller.argument(0)));
  if (kernel == program.kernels.end()) {
    const Word index = caller.argument(0) - program.first_function;
    if (index < program.routine_of.size() && program.module->code().functions[index].is_kernel)
      refuse(program, caller.warp.line, "a kernel's address that an earlier launch has stored");
    reject(caller, no_kernel, "launches through a pointer that is not to a kernel.",
           "Take the kernel's address on the device.");
    return 0;
  }
  if (block.memory.regions().size() >= address::most_regions) return 0;
  const auto size = [&](std::size_t index) {
    const auto [x, y, z] = caller.argument<std::array<unsigned, 3>>(index);
    return Dim3(x, y, z);
  };
  Launch launch{.grid = size(1), .block = size(2), .shared = caller.argument<unsigned>(3)};
  // So that the count of its threads fits, as `Launch` needs.
  if (product(launch.block) > nowhere) launch.block = min(launch.block, Dim3(1025));
  const unsigned region = block.memory.add(system_region(kernel->second.parameter_bytes));
  block.children.prepared[address::of_region(region)] = {
      .routine = kernel->first, .launch = launch, .parameters = region};
  return address::of_region(region);
}

Status launch_child(const Caller& caller) {
  Block& block = caller.warp.block;
  Children& children = block.children;
  const auto prepared = children.prepared.extract(caller.argument(0));
  if (!prepared) return Status::invalid_value;
  Child& child = prepared.mapped();
  child.site = caller.warp.site(caller.lane);
  child.stream = stream_of(caller, caller.argument(1));
  child.is_tail = child.stream == tail;
  child.depth = (block.grid == 0 ? 0 : children.started.back().depth) + (child.is_tail ? 0 : 1);
  if (const Status status = vet(caller, child); status != Status::success) return status;

  child.sequence = children.launches;
  count_launch(caller, child.launch);
  Children::Timeline& stream = children.timelines[child.stream];
  stream.last = child.sequence;
  child.awaits = stream.awaits;
  children.launched.push_back(child);
  block.signalled({Signal::launch, caller.warp.index, bit(caller.lane)});
  return Status::success;
}

}  // namespace dim3viz::sim
