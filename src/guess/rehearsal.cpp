#include "guess/rehearsal.h"

namespace dim3viz {
namespace {

using sim::Access;

constexpr std::uint64_t rehearsal_budget = 1'000'000;
constexpr std::size_t most_noted = 1U << 14U;

class Watcher : public sim::Observer {
 public:
  struct Use {
    std::uint64_t element_size = 1;
    bool read_first = false, written = false, signals = false;
    Footprint footprint;
  };

  void block_started(Dim3 block) override { in_first_block_ = block == Dim3(0); }

  void accessed(const Access& access) override {
    if (access.space != sim::Space::global) return;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (!sim::has(access.lanes, lane)) continue;
      if (const auto use = uses.find(access.regions[lane]); use != uses.end())
        add(use->second, access, access.offsets[lane]);
    }
  }

  std::map<unsigned, Use> uses;  ///< By region.

 private:
  void add(Use& use, const Access& access, std::uint64_t offset) const {
    auto& [extent, first] = use.footprint;
    use.read_first |= extent == 0 && access.kind == Access::load;
    use.written |= access.kind != Access::load;
    use.signals |= access.order != Access::plain;
    const std::uint64_t end = ceil_div(offset + access.size, use.element_size);
    extent = std::max(extent, end);
    if (!in_first_block_ || first.size() >= most_noted) return;
    for (std::uint64_t i = offset / use.element_size; i < end; ++i) first.push_back(i);
  }

  bool in_first_block_ = true;
};

}  // namespace

std::uint64_t extent_needed(const Buffer& buffer, std::span<const sim::Fault> faults) {
  std::uint64_t reach = 0;
  for (const sim::Fault& fault : faults) {
    if (fault.region == buffer.region) reach = std::max(reach, fault.reach);
  }
  const std::uint64_t extent = ceil_div(reach, buffer.input.element.size);
  return reach <= largest_default_buffer && extent > product(buffer.size) ? extent : 0;
}

Rehearsal rehearse(const Plan& plan, bool hurry, Progress& progress) {
  const TraceOptions& options = plan.options;
  DeviceState state = load_arguments(plan, progress);
  Watcher watcher;
  for (const Buffer& buffer : state.buffers)
    watcher.uses[buffer.region].element_size = buffer.input.element.size;

  const Dim3 grid = options.launch.grid;
  std::vector<Dim3> blocks{Dim3(0)};
  if (hurry && grid / 2U != Dim3(0) && grid / 2U != grid - 1U) blocks.push_back(grid / 2U);
  if (grid != Dim3(1)) blocks.push_back(grid - 1U);
  const sim::Outcome outcome = state.device.launch(
      *plan.program,
      {.launch = options.launch,
       .arch = options.arch,
       .budget = std::min(options.budget, rehearsal_budget),
       .only = blocks,
       .finish = false},
      state.parameters, [&](sim::Block& worker) { worker.observers = {&watcher}; }, progress);

  Rehearsal rehearsal{.finished = outcome.finished, .instructions = outcome.longest_block};
  const std::vector<sim::Fault> faults = outcome.workers.front().faults.faults();
  for (const Buffer& buffer : state.buffers) {
    Watcher::Use& use = watcher.uses[buffer.region];
    const std::uint64_t needed = extent_needed(buffer, faults);
    rehearsal.overran |= needed > 0;
    use.footprint.extent = std::max(use.footprint.extent, needed);
    rehearsal.footprints[buffer.input.name] = std::move(use.footprint);
    if (use.signals || !(use.read_first || buffer.input.read_only)) continue;
    (use.written ? rehearsal.updated : rehearsal.inputs).push_back(buffer.input.name);
  }
  return rehearsal;
}

}  // namespace dim3viz
