#include "timing/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "launch/occupancy.h"
#include "timing/latency.h"
#include "timing/throughput.h"
#include "trace/trace.h"

namespace dim3viz {
namespace {

// As measured on an H100 with bench/timing/probes.cu.
constexpr double launch_microseconds = 1.3, child_microseconds = 2;
constexpr double block_start_cycles = 160;  ///< From one to the next on an SM.
constexpr double turnaround_cycles = 400;   ///< From a block's end until the next has its place.
constexpr double short_block_cycles = 3000;
constexpr double copy_microseconds = 1.8;

/// Units that are busy at once get in each other's way. This is the power by which their times add.
constexpr double unit_overlap = 4;

double added_in_power(std::initializer_list<double> times, double power) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, power);
  return std::pow(sum, 1 / power);
}

double ratio_of(std::uint64_t a, std::uint64_t b) {
  return b == 0 ? 1 : static_cast<double>(a) / static_cast<double>(b);
}

void place_on_gpu(Workload& work, Launch launch, const GpuModel& gpu, const Speeds& speeds) {
  launch.shared += static_cast<unsigned>(work.program->static_shared);
  launch.opt_in = true;
  const auto fit = occupancy(launch, gpu.arch);
  work.warps_per_block = launch.warps_per_block();
  work.places =
      std::max(1U, fit ? fit->blocks_per_sm
                       : std::min(8U, gpu.arch.threads_per_sm / launch.threads_per_block()));
  const double on_busiest = std::ceil(work.blocks / speeds.sms);
  work.resident = std::min(work.places, on_busiest);
  work.waves = std::ceil(on_busiest / work.places);
  work.l1_bytes = std::max(16.0 * 1024, speeds.l1_and_shared_bytes - work.places * launch.shared);
}

/// The share of all the work that the busiest SM gets.
double busiest_share(const Workload& work, const Speeds& speeds) {
  const sim::Balance& balance = work.demand->balance;
  // In typical blocks.
  const double longest = static_cast<double>(balance.longest_block) *
                         static_cast<double>(balance.blocks) / std::max(work.instructions, 1.0);
  return std::max(std::ceil(work.blocks / speeds.sms) + (longest - 1) / 2, longest) / work.blocks;
}

Estimate::Part part_of(const Workload& work, const ByLine& amounts, double factor) {
  Estimate::Part part{std::accumulate(amounts.begin(), amounts.end(), 0.0) * factor};
  if (amounts.size() < 2) return part;
  const auto most = std::max_element(amounts.begin() + 1, amounts.end());
  if (*most == 0) return part;
  const auto line = static_cast<unsigned>(most - amounts.begin());
  part.file = work.program->file_of(line);
  part.line = work.program->lines[line].number;
  return part;
}

std::string cause_of(const Estimate& estimate, const Workload& work, UnitLoads& loads,
                     const BlockLatency& latency, const std::vector<ChannelFlow>& flows) {
  const auto is_most = [](double part, const ByLine& whole) {
    return 2 * part > std::accumulate(whole.begin(), whole.end(), 0.0);
  };
  double asked = 0, moved = 0;
  for (const ChannelFlow& flow : flows) {
    if (flow.key.space != sim::Space::global) continue;
    const double weight = flow.requests * ratio_of(1, flow.channel->studied);
    asked += weight * static_cast<double>(
                          std::max(flow.channel->bytes, flow.channel->studied * sector_bytes));
    moved += weight * static_cast<double>(flow.channel->sectors * sector_bytes);
  }
  Traffic total;
  for (const Traffic& line : work.lines) total += line;
  switch (estimate.bound) {
    case Limiter::shared:
      if (is_most(loads.shared_atomics, loads[Limiter::shared])) return "atomics in shared memory";
      return is_most(loads.conflicts, loads[Limiter::shared]) ? "bank conflicts" : "";
    case Limiter::l1:

      if (is_most(loads.constant, loads[Limiter::l1])) return "lanes that read different constants";
      [[fallthrough]];
    case Limiter::l2:
    case Limiter::dram:
      if (is_most(loads.local[estimate.bound], loads[estimate.bound])) return "local memory";
      return moved > 1.9 * asked
                 ? std::string(words_for(estimate.bound)) + " from uncoalesced accesses"
                 : "";
    case Limiter::issue:
      return total.mean_lanes() < 0.5 * warp_size ? "issuing instructions with most lanes idle"
                                                  : "";
    case Limiter::atomics:
      return "atomics that take turns";
    case Limiter::latency:
      return is_most(latency.on_memory, latency.cycles) ? "the latency of memory"
                                                        : "the latency of dependent instructions";
    default:
      return "";
  }
}

}  // namespace

struct ModelledGpu::State {
  GpuModel gpu;
  Speeds speeds = speeds_of(gpu);
  L2Contents l2{speeds.l2_bytes};
  std::map<const sim::Program*, KernelCosts> kernels;
};

ModelledGpu::ModelledGpu(const GpuModel& gpu) : state_(std::make_unique<State>(State{gpu})) {}

ModelledGpu::~ModelledGpu() = default;

std::shared_ptr<const Workload> ModelledGpu::workload(const Trace& trace,
                                                      const sim::Program& program,
                                                      const Launch& launch) {
  Workload work{.program = &program,
                .costs = &state_->kernels.try_emplace(&program, program).first->second,
                .demand = trace.blocks_run > 0 ? trace.demand : nullptr,
                .lines = trace.lines,
                .sampled = trace.blocks_run < launch.blocks(),
                .child_grids = trace.children.size()};
  if (work.demand) {
    work.instructions = static_cast<double>(trace.total().instructions);
    for (const CostedSegment& segment : work.costs->segments)
      work.instructions += work.runs(segment.first_step) * segment.surcharge;
    work.scale = static_cast<double>(launch.blocks()) / static_cast<double>(trace.blocks_run);
    work.blocks = static_cast<double>(work.demand->balance.blocks) * work.scale;
    place_on_gpu(work, launch, state_->gpu, state_->speeds);
  }
  return std::make_shared<const Workload>(std::move(work));
}

Estimate ModelledGpu::run(const Workload& work) {
  using enum Limiter;
  const Speeds& speeds = state_->speeds;
  Estimate estimate{.fill = std::min(1.0, work.blocks / (work.places * speeds.sms)),
                    .sampled = work.sampled,
                    .unoptimised = work.program->module->code().debug};
  const auto part = [&](Limiter limiter) -> Estimate::Part& {
    return estimate.parts[static_cast<std::size_t>(limiter)];
  };
  const auto time = [&](Limiter limiter) { return part(limiter).microseconds; };
  estimate.microseconds = part(launch).microseconds =
      launch_microseconds + child_microseconds * static_cast<double>(work.child_grids) * work.scale;
  estimate.cause = words_for(launch);
  if (!work.demand) return estimate;

  const std::vector<ChannelFlow> flows = flows_of(work, speeds, state_->l2);
  UnitLoads loads = unit_loads(work, speeds, flows);
  const BlockLatency waits = block_latency(work, speeds, flows);
  const double cycle = 1 / speeds.cycles_per_microsecond, share = busiest_share(work, speeds);
  for (const Limiter unit : {issue, doubles, special, tensor, shared, l1})
    part(unit) = part_of(work, loads[unit], cycle * share);
  for (const Limiter unit : {l2, dram, atomics}) part(unit) = part_of(work, loads[unit], cycle);
  part(blocks).microseconds =
      (std::ceil(work.blocks / speeds.sms) - 1) * block_start_cycles * cycle;

  const sim::Balance& balance = work.demand->balance;
  const double longest =
      ratio_of(balance.longest_path, balance.paths) * static_cast<double>(balance.blocks);
  part(latency) =
      part_of(work, waits.cycles, cycle * std::max(work.waves + (longest - 1) / 2, longest));
  part(latency).microseconds += (work.waves - 1) * turnaround_cycles * cycle;

  // L1 and shared memory are one unit.
  const double busy =
      added_in_power({time(blocks), time(issue), time(doubles), time(special), time(tensor),
                      time(shared) + time(l1), time(l2), time(dram), time(atomics)},
                     unit_overlap);
  // The more groups of warps can go their own ways, the better one's waits hide behind others'
  // work.
  // A block's warps start together, which keeps them in step if they are soon over.
  const bool in_step =
      waits.has_barriers ||
      std::accumulate(waits.cycles.begin(), waits.cycles.end(), 0.0) < short_block_cycles;
  const double groups = work.resident * (in_step ? 1 : work.warps_per_block);
  estimate.microseconds += added_in_power({busy, time(latency)}, 1.1 + 0.3 * std::log2(groups));
  estimate.bound = static_cast<Limiter>(
      std::ranges::max_element(estimate.parts, {}, &Estimate::Part::microseconds) -
      estimate.parts.begin());
  estimate.cause = cause_of(estimate, work, loads, waits, flows);
  if (estimate.cause.empty()) estimate.cause = words_for(estimate.bound);
  return estimate;
}

double ModelledGpu::copy(timed::Direction direction, std::uint64_t bytes, bool pageable) const {
  const Speeds& speeds = state_->speeds;
  if (direction == timed::Direction::within_device) return memset(2 * bytes);
  const bool slow = pageable || direction == timed::Direction::within_host;
  return copy_microseconds + static_cast<double>(bytes) / (slow ? speeds.pageable : speeds.pinned);
}

double ModelledGpu::memset(std::uint64_t bytes) const {
  return copy_microseconds + static_cast<double>(bytes) / state_->speeds.dram;
}

void ModelledGpu::touched(unsigned region, std::uint64_t bytes) {
  state_->l2.add({{region, static_cast<double>(bytes)}});
}

Estimate estimate_launch(const Trace& trace, const sim::Program& program, const Launch& launch,
                         const GpuModel& gpu) {
  ModelledGpu model(gpu);
  const auto workload = model.workload(trace, program, launch);
  model.run(*workload);
  return model.run(*workload);
}

}  // namespace dim3viz
