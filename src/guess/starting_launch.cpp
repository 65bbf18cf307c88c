#include "guess/starting_launch.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "guess/pass.h"

namespace dim3viz {
namespace {

constexpr std::uint64_t fitting_budget = 200'000;

bool overruns_shared(const Trace& trace) {
  return std::ranges::any_of(trace.faults, [&](const sim::Fault& fault) {
    return fault.finding.code == Code::out_of_bounds && fault.region &&
           trace.state.device.memory.regions()[*fault.region].space == sim::Space::shared;
  });
}

/// The mistakes that a block of the wrong size makes in a correct kernel.
bool misfits(const Trace& trace) {
  return overruns_shared(trace) || std::ranges::any_of(trace.faults, [](const sim::Fault& fault) {
           return fault.finding.code == Code::uninitialised ||
                  fault.finding.code == Code::assertion;
         });
}

/// A thread for each element of an array, with or without its padding or halo; then plain sizes.
std::vector<Dim3> blocks_suiting(const ptx::Kernel& kernel) {
  std::vector<Dim3> blocks;
  const auto add = [&](Size3 size) {
    if (product(size) > 0 && product(size) <= 1024 && std::ranges::count(blocks, Dim3(size)) == 0)
      blocks.emplace_back(size);
  };
  for (const ptx::Input& array : kernel.shared) {
    if (array.count < 2 || array.count > 2048 || array.extents.size() > 3) continue;
    Size3 exact(1), round(1);
    int axis = 0;
    for (const std::uint64_t extent : array.extents | std::views::reverse) {
      exact[axis] = extent;
      round[axis++] = std::bit_floor(extent);
    }
    add(round);
    add(exact);
    if (axis == 2) add({exact.y, exact.y, 1});
  }
  for (unsigned threads = 2 * warp_size; threads <= 1024 && !blocks.empty(); threads *= 2)
    add({threads, 1, 1});
  blocks.resize(std::min<std::size_t>(blocks.size(), 10));
  return blocks;
}

Launch one_block(const sim::Program& program, Dim3 block) {
  Launch launch{.grid = max(program.kernels.at(0).cluster, 1U), .block = block};
  if (program.uses_dynamic_shared) launch.shared = 16 * launch.threads_per_block();
  return launch;
}

}  // namespace

Launch starting_launch(const sim::Program& program) {
  constexpr Dim3 blocks[] = {{warp_size, 1, 1}, {16, 16, 1}, {4, 4, 4}};
  return one_block(program, blocks[program.dimensions - 1]);
}

Launch starting_launch(const std::shared_ptr<const sim::Module>& module, const ptx::Kernel& kernel,
                       Progress& progress) {
  const sim::Program& program = module->program(kernel.symbol);
  const Launch usual = starting_launch(program);
  const std::vector<Dim3> others = blocks_suiting(kernel);

  const auto attempt = [&](const Launch& launch) {
    return trace_kernel(module, kernel, {{.launch = launch, .budget = fitting_budget}}, progress)
        .trace;
  };
  try {
    if (others.empty() || !misfits(attempt(usual))) return usual;
    for (const Dim3 block : others) {
      const Trace trace = attempt(one_block(program, block));
      // One that outlasts the trial has had no chance to size its buffers.
      const bool passes = !trace.lines.empty() && !(trace.complete && trace.has_error());
      if (passes && !misfits(trace)) return one_block(program, block);
    }
  } catch (const sim::Unsupported&) {
    return usual;  // Tracing it will say why.
  }
  return usual;
}

unsigned shared_that_suits(const std::shared_ptr<const sim::Module>& module,
                           const ptx::Kernel& kernel, const Launch& launch,
                           const std::vector<std::string>& arguments, Progress& progress) {
  const unsigned usual = 16 * std::clamp(launch.threads_per_block(), 1U, 1024U);
  LaunchRequest request{
      {.launch = {.block = launch.block, .cluster = launch.cluster}, .budget = fitting_budget},
      arguments};
  try {
    request.launch.grid = module->program(kernel.symbol).kernels.at(0).cluster_in(launch);
    const std::uint64_t limit = request.arch.shared_per_block(),
                        room =
                            limit - std::min(module->program(kernel.symbol).static_shared, limit);
    for (std::uint64_t bytes = usual; bytes < 2 * room; bytes *= 2) {
      request.launch.shared = static_cast<unsigned>(std::min(bytes, room));
      if (!overruns_shared(trace_kernel(module, kernel, request, progress).trace))
        return request.launch.shared;
    }
  } catch (const sim::Unsupported&) {
    return usual;  // Tracing it will say why.
  } catch (const std::invalid_argument&) {
    return usual;  // The user's own arguments may yet replace the one at fault.
  }
  return usual;
}

}  // namespace dim3viz
