#include "sim/device.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "launch/named_gpus.h"

namespace dim3viz::sim {

namespace {

constexpr std::size_t most_deferred_atomics = 1U << 21U;

}  // namespace

Device::Device(std::shared_ptr<const Module> first) {
  if (first->origin().region != 0) throw std::logic_error("This module follows another.");
  first->add_to(memory);
  modules_.push_back(std::move(first));
}

const Module& Device::load(ptx::Module code) {
  ModuleOrigin origin{.region = static_cast<unsigned>(memory.regions().size())};
  for (const auto& module : modules_)
    origin.function += static_cast<unsigned>(module->code().functions.size());
  const Module& module = *modules_.emplace_back(std::make_shared<Module>(std::move(code), origin));
  module.add_to(memory);
  return module;
}

unsigned Device::allocate(std::string name, Count bytes, std::uint64_t element_size) {
  Count total = bytes;
  for (const Region& region : memory.regions())
    total += region.role == Region::buffer ? region.size : 0;
  if (total > largest_region) {
    throw std::invalid_argument(
        bytes == total || bytes > largest_region
            ? "It is larger than 4 GiB. Give fewer elements."
            : "With it, the buffers take more than 4 GiB in all. Give fewer elements.");
  }
  return memory.add({.name = std::move(name),
                     .role = Region::buffer,
                     .size = static_cast<std::uint64_t>(bytes),
                     .element_size = element_size});
}

Device Device::copy() const {
  Device other;
  other.memory = memory.copy();
  other.modules_ = modules_;
  return other;
}

void Device::prepare(const Program& program, const Launch& launch,
                     std::span<const std::byte> parameters) {
  const Kernel& kernel = program.kernels.at(0);
  if (std::ranges::none_of(modules_,
                           [&](const auto& each) { return each.get() == program.module; }))
    throw std::logic_error("The kernel's module is not loaded on this device.");
  if (parameters.size() != kernel.parameter_bytes)
    throw std::logic_error("The kernel takes another number of bytes as its parameters.");
  kernel.pass(parameters, memory);
  memory.lay_out_shared(program.shared_regions, program.shared_layout);
  memory.set_dynamic_shared(program.shared_regions, launch.shared);
  if (program.grid_workspace) std::ranges::fill(memory.bytes(*program.grid_workspace), std::byte{});
}

Outcome Device::launch(const Program& program, const Configuration& configuration,
                       std::span<const std::byte> parameters, const Observe& observe,
                       Progress& progress) {
  const Launch& launch = configuration.launch;
  const std::vector<Dim3> only =
      cluster_leaders(configuration.only, program.kernels.at(0).cluster_in(launch));
  const auto count = only.empty() ? static_cast<std::uint64_t>(launch.blocks()) : only.size();
  prepare(program, launch, parameters);

  Outcome outcome;
  std::deque<Block>& workers = outcome.workers;
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> stopped = false;
  const auto add_worker = [&] {
    Block& worker = workers.emplace_back(program, launch, memory, configuration.budget);
    worker.arch = configuration.arch;
    worker.sms = configuration.sms != 0 ? configuration.sms : typical_gpu(worker.arch).sms;
    worker.is_sample = !only.empty();
    worker.check_in = [&] { progress.report(done, count); };
    if (observe) observe(worker);
  };
  std::vector<std::uint64_t> longest(configuration.workers);
  const auto run = [&](std::size_t which, std::uint64_t first, std::uint64_t last) {
    // The workers seldom touch what they share, since that stalls the other cores.
    const std::uint64_t batch = count / 1024 + 1;
    Block& worker = workers[which];
    std::uint64_t most = longest[which];
    for (std::uint64_t i = first; i < last && !stopped; ++i) {
      if (!worker.run(only.empty() ? Dim3(unravel(i, launch.grid)) : only[i])) stopped = true;
      most = std::max(most, worker.instructions);
      if (i % batch == 0) done += batch;
    }
    longest[which] = most;
  };

  const auto run_all = [&] {
    // The first block mostly shows whether a kernel ends and whether its blocks interact, so that
    // one runs alone.
    add_worker();
    run(0, 0, 1);
    const bool alone = program.allocates || program.grid_workspace || workers.front().interacts;
    const std::uint64_t rest = count - 1, most = alone ? 1 : configuration.workers;
    while (!stopped && workers.size() < std::min(most, rest)) {
      add_worker();
      workers.back().deferred.emplace(most_deferred_atomics / most);
    }
    for (Block& worker : workers) worker.beside_others = workers.size() > 1;
    tbb::parallel_for(std::size_t{0}, workers.size(), [&](std::size_t i) {
      run(i, 1 + rest * i / workers.size(), 1 + rest * (i + 1) / workers.size());
    });
    // Only a lone worker can have anything left to do.
    return !stopped && (!configuration.finish || workers.front().finish_launch());
  };
  try {
    outcome.finished = run_all();
  } catch (const Cancelled&) {
    if (!configuration.keeps_partial) throw;
    outcome.cancelled = true;
  }
  outcome.longest_block = std::ranges::max(longest);
  for (Block& worker : workers) {
    if (worker.deferred) worker.deferred->apply(memory);
    worker.deferred.reset();
    worker.check_in = nullptr;
    outcome.blocks_run += worker.blocks_ended;
  }
  return outcome;
}

}  // namespace dim3viz::sim
