#include "guess/rehearsal.h"

#include "trace/bank_conflicts.h"
#include "trace/sampling.h"

namespace dim3viz {
namespace {

using sim::Access;

constexpr std::size_t most_noted = 1U << 14U;

/// What starting a warp and checking a request cost, in instructions.
constexpr std::uint64_t work_of_warp = 4, work_of_request = 2;

/// A block that has done nothing else for so many requests is waiting.
constexpr std::uint64_t polls_of_a_wait = 1000;

/// One block in so many is scattered, so that rehearsing costs little beside the launch.
constexpr unsigned blocks_per_scattered = 128, most_scattered = 64;

class Watcher : public sim::Observer {
 public:
  struct Use {
    std::uint64_t element_size = 1;
    bool read_first = false, written = false, signals = false;
    Footprint footprint;
  };

  void block_started(Dim3 block) override {
    in_first_block_ = block == Dim3(0);
    requests = polls = 0;
  }

  void accessed(const Access& access) override {
    ++requests;
    const unsigned region = access.regions[sim::first_of(access.lanes)];
    lines.insert({access.line, region});
    if (access.space != sim::Space::global) return;
    polls = access.order != Access::plain && access.changed == 0 ? polls + 1 : 0;
    for (const unsigned lane : sim::Lanes{access.lanes}) {
      if (access.regions[lane] < uses.size())
        add(uses[access.regions[lane]], access, access.offsets[lane]);
    }
  }

  std::vector<Use> uses;  ///< By region.
  std::set<std::pair<unsigned, unsigned>> lines;
  std::uint64_t requests = 0, polls = 0;

 private:
  void add(Use& use, const Access& access, std::uint64_t offset) const {
    Footprint& footprint = use.footprint;
    use.read_first |= footprint.extent == 0 && access.kind == Access::load;
    use.written |= access.kind != Access::load;
    use.signals |= access.order != Access::plain;
    footprint.only_atomics &= access.kind == Access::atomic;
    ++footprint.accesses;
    if (offset + access.size > footprint.extent * use.element_size)
      footprint.extent = ceil_div(offset + access.size, use.element_size);
    if (!in_first_block_ || footprint.first.size() >= most_noted) return;
    for (std::uint64_t i = offset / use.element_size; i * use.element_size < offset + access.size;
         ++i)
      footprint.first.push_back(i);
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

Rehearsal rehearse(const Plan& plan, Rig& rig, const Script& script) {
  const Launch& launch = plan.options.launch;
  const DeviceState& state = rig.set(plan);
  Watcher watcher;
  watcher.uses.resize(state.device.memory.regions().size());
  for (const Buffer& buffer : state.buffers)
    watcher.uses[buffer.region].element_size = buffer.input.element.size;
  BankWatcher banks(*plan.program, state.device.memory, launch.block);

  Rehearsal rehearsal{.buffers = state.buffers};
  sim::FaultLog faults;
  std::uint64_t spent = 0;
  const auto run = [&](Dim3 index) {
    if (!rehearsal.finished ||
        std::ranges::count(rehearsal.blocks, index, &Rehearsal::Block::index) > 0)
      return;
    const Rig::Turn turn = rig.run(plan, launch.grid, index, script.budget, {&watcher, &banks});
    const bool waits = turn.paused || (!turn.finished && watcher.polls >= polls_of_a_wait);
    const std::uint64_t work = turn.instructions + work_of_warp * launch.warps_per_block() +
                               work_of_request * watcher.requests;
    rehearsal.blocks.push_back({index, turn.instructions, work, turn.finished, waits});
    rehearsal.finished = turn.finished || waits;
    faults.append(turn.faults);
    spent += work;
  };
  const auto more = std::min<Count>(launch.blocks() / blocks_per_scattered, most_scattered);
  for (const Dim3 index : scattered_blocks(launch.grid, static_cast<unsigned>(more))) {
    if (rehearsal.blocks.size() < 3 || spent < script.allowance) run(index);
  }
  for (const Dim3 index : script.suspects) run(index);

  rehearsal.faults = faults.faults();
  rehearsal.accessed = std::move(watcher.lines);
  rehearsal.bank_conflicts = banks.conflicts();
  for (const Buffer& buffer : state.buffers) {
    Watcher::Use& use = watcher.uses[buffer.region];
    use.footprint.extent = std::max(use.footprint.extent, extent_needed(buffer, rehearsal.faults));
    rehearsal.footprints[buffer.input.name] = std::move(use.footprint);
    if (use.signals || !(use.read_first || buffer.input.read_only)) continue;
    (use.written ? rehearsal.updated : rehearsal.inputs).push_back(buffer.input.name);
  }
  return rehearsal;
}

}  // namespace dim3viz
