#include "timing/estimate.h"

#include "launch/named_gpus.h"
#include "launch/occupancy.h"
#include "trace/trace.h"

namespace dim3viz {

struct Workload {
  const sim::Program* program = nullptr;
  Launch launch;
  std::vector<Traffic> lines;
  double scale = 1;
};

struct ModelledGpu::State {
  GpuModel gpu;
  Roof roof;
};

ModelledGpu::ModelledGpu(const GpuModel& gpu)
    : state_(std::make_unique<State>(State{gpu, roof_for(gpu)})) {}

ModelledGpu::~ModelledGpu() = default;

std::shared_ptr<const Workload> ModelledGpu::workload(const Trace& trace,
                                                      const sim::Program& program,
                                                      const Launch& launch) {
  const double scale = static_cast<double>(launch.blocks()) /
                       static_cast<double>(std::max<std::uint64_t>(trace.blocks_run, 1));
  Launch whole = launch;
  whole.shared += static_cast<unsigned>(program.static_shared);
  return std::make_shared<Workload>(Workload{&program, whole, trace.lines, scale});
}

Estimate ModelledGpu::run(const Workload& workload) {
  constexpr double overhead = 2, cycles_per_microsecond = 1700;
  const GpuModel& gpu = state_->gpu;
  const auto blocks = static_cast<double>(workload.launch.blocks());
  const double cycles = cycles_per_microsecond * std::min<double>(gpu.sms, blocks);
  const auto fit = occupancy(workload.launch, gpu.arch);
  Estimate estimate{
      .fill = std::min(1.0, blocks / gpu.sms / std::max(fit ? fit->blocks_per_sm : 1, 1U)),
      .sampled = workload.scale > 1};
  estimate.parts[0].microseconds = overhead;
  const auto add = [&](Limiter limiter, double rate, auto amount) {
    Estimate::Part& part = estimate.parts[static_cast<std::size_t>(limiter)];
    double most = 0;
    for (unsigned i = 0; i < workload.lines.size(); ++i) {
      const double time = static_cast<double>(amount(workload.lines[i])) * workload.scale / rate;
      part.microseconds += time;
      if (time <= most) continue;
      most = time;
      part.file = workload.program->file_of(i);
      part.line = workload.program->lines[i].number;
    }
    if (part.microseconds > estimate.part(estimate.bound).microseconds) estimate.bound = limiter;
    estimate.microseconds = std::max(estimate.microseconds, overhead + part.microseconds);
  };
  add(Limiter::issue, 4 * cycles, [](const Traffic& line) { return line.instructions; });
  add(Limiter::shared, cycles,
      [](const Traffic& line) { return line.shared_loads.cost + line.shared_stores.cost; });
  add(Limiter::dram, state_->roof.gigabytes * 1e3 / sector_bytes,
      [](const Traffic& line) { return line.global_loads.cost + line.global_stores.cost; });
  return estimate;
}

double ModelledGpu::copy(timed::Direction direction, std::uint64_t bytes, bool pageable) const {
  if (direction == timed::Direction::within_device) return memset(2 * bytes);
  const bool slow = pageable || direction == timed::Direction::within_host;
  return 1.5 + static_cast<double>(bytes) / (slow ? 12e3 : 50e3);
}

double ModelledGpu::memset(std::uint64_t bytes) const {
  return 1.5 + static_cast<double>(bytes) / (state_->roof.gigabytes * 0.9e3);
}

void ModelledGpu::touched(unsigned /*region*/, std::uint64_t /*bytes*/) {}

Estimate estimate_launch(const Trace& trace, const sim::Program& program, const Launch& launch,
                         const GpuModel& gpu) {
  ModelledGpu model(gpu);
  const auto workload = model.workload(trace, program, launch);
  model.run(*workload);
  return model.run(*workload);
}

}  // namespace dim3viz
