#include "views/latency/sm_case.h"

#include "launch/occupancy.h"
#include "subject/kernel_run.h"
#include "timing/estimate.h"
#include "timing/instruction_recorder.h"
#include "views/latency/latency_settings.h"

namespace dim3viz {
namespace {

unsigned schedulers_of(const Arch& arch) {
  if (arch.capability < 20) return 1;
  return arch.capability < 30 || arch.capability == 60 ? 2 : 4;
}

/// Spreads the time that the whole launch needs of L2 and memory over the sectors that it asks for.
double cycles_per_sector(const KernelPass& pass, const GpuModel& gpu) {
  constexpr double cycles_per_microsecond = 1700;
  const Launch& launch = pass.options.launch;
  const Traffic total = pass.trace.total();
  const auto blocks = static_cast<double>(launch.blocks());
  const double sectors = static_cast<double>(total.global_loads.cost + total.global_stores.cost +
                                             total.atomics.count) *
                         blocks /
                         static_cast<double>(std::max<std::uint64_t>(pass.trace.blocks_run, 1));
  if (sectors == 0) return 0;
  const Estimate estimate = estimate_launch(pass.trace, *pass.program, launch, gpu);
  const double microseconds =
      std::max({estimate.part(Limiter::l2).microseconds, estimate.part(Limiter::dram).microseconds,
                estimate.part(Limiter::atomics).microseconds});
  return microseconds * cycles_per_microsecond * std::min<double>(gpu.sms, blocks) / sectors;
}

/// The result keeps the whole run alive.
std::shared_ptr<const BlockProgram> followed_block(const std::shared_ptr<const KernelRun>& run) {
  for (InstructionRecorder* recorder : run->passes.front().trace.recorded<InstructionRecorder>()) {
    if (!recorder->program().warps.empty()) return {run, &recorder->program()};
  }
  return nullptr;
}

}  // namespace

SmSetup SmCase::with_blocks(unsigned blocks) const {
  SmSetup other = setup;
  other.resident_blocks = blocks;
  // A block whose end is not known can have no successor.
  other.blocks = program->cut_short ? blocks : std::max<std::uint64_t>(grid_share, blocks);
  return other;
}

std::optional<SmCase> sm_case_of(const Subject& subject) {
  const LatencySettings& settings = latency_of(subject.scene);
  const GpuModel gpu = gpu_of(subject.scene);
  constexpr unsigned most_drawn = 64;
  const unsigned most_warps = std::clamp(gpu.arch.threads_per_sm / warp_size, 1U, most_drawn);
  SmCase made{.setup = {.schedulers = schedulers_of(gpu.arch), .latency = settings.latency}};
  if (!subject.run) {
    made.program =
        std::make_shared<BlockProgram>(textbook_loop(settings.loads, settings.arithmetic));
    made.most_blocks = most_warps;
    made.setup.resident_blocks = std::min(settings.warps, most_warps);
    return made;
  }

  const KernelPass& pass = subject.run->passes.front();
  made.program = followed_block(subject.run);
  if (!pass.ran() || !made.program) return std::nullopt;
  Launch launch = pass.options.launch;
  launch.shared += static_cast<unsigned>(pass.program->static_shared);
  made.code = pass.program;
  made.most_blocks = std::max(1U, most_warps / made.warps_per_block());
  const auto held = occupancy(launch, gpu.arch);
  made.fitting_blocks = held ? std::min(held->blocks_per_sm, made.most_blocks) : made.most_blocks;
  if (made.fitting_blocks == 0) return std::nullopt;
  made.grid_share = static_cast<std::uint64_t>(ceil_div<Count>(launch.blocks(), gpu.sms));
  made.setup.cycles_per_sector = cycles_per_sector(pass, gpu);
  made.setup = made.with_blocks(
      settings.blocks != 0
          ? std::min(settings.blocks, made.most_blocks)
          : static_cast<unsigned>(std::min<std::uint64_t>(made.fitting_blocks, made.grid_share)));
  return made;
}

}  // namespace dim3viz
