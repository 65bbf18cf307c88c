#include "sim/device.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

namespace dim3viz::sim {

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
  if (bytes > largest_region)
    throw std::invalid_argument("It is larger than 4 GiB. Give fewer elements.");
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
  const std::vector<Dim3>& only = configuration.only;
  const auto count = only.empty() ? static_cast<std::uint64_t>(launch.blocks()) : only.size();
  prepare(program, launch, parameters);

  Outcome outcome;
  std::deque<Block>& workers = outcome.workers;
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> stopped = false;
  const auto add_worker = [&] {
    Block& worker = workers.emplace_back(program, launch, memory, configuration.budget);
    worker.arch = configuration.arch;
    worker.check_in = [&] { progress.report(done, count); };
    if (observe) observe(worker);
  };
  const auto run = [&](Block& worker, std::uint64_t first, std::uint64_t last) {
    for (std::uint64_t i = first; i < last && !stopped; ++i, ++done) {
      if (!worker.run(only.empty() ? Dim3(unravel(i, launch.grid)) : only[i])) stopped = true;
      worker.longest = std::max(worker.longest, worker.instructions);
    }
  };

  // A kernel that never ends mostly shows it in the first block, so that one runs alone.
  add_worker();
  run(workers.front(), 0, 1);
  const std::uint64_t rest = count - 1, most = program.blocks_interact ? 1 : configuration.workers;
  while (!stopped && workers.size() < std::min(most, rest)) add_worker();
  tbb::parallel_for(std::size_t{0}, workers.size(), [&](std::size_t i) {
    run(workers[i], 1 + rest * i / workers.size(), 1 + rest * (i + 1) / workers.size());
  });

  // Only a lone worker can have anything left to do.
  outcome.finished = !stopped && (!configuration.finish || workers.front().finish_launch());
  for (Block& worker : workers) {
    worker.check_in = nullptr;
    outcome.blocks_run += worker.blocks_ended;
    outcome.longest_block = std::max(outcome.longest_block, worker.longest);
  }
  return outcome;
}

}  // namespace dim3viz::sim
