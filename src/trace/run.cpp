#include "trace/run.h"

#include <deque>

#include "trace/demand_counter.h"
#include "trace/races.h"

namespace dim3viz {
namespace {

/// After so many runs it is quicker to look closely at everything than to run again for each
/// region.
constexpr unsigned most_hopeful_runs = 3;

bool is_exact(const Scrutiny& scrutiny) { return scrutiny.level == Scrutiny::exact; }

/// Those of one worker. They fill whole cache lines, so that workers do not slow each other.
struct alignas(64) Observers {
  Observers(sim::Block& block, const TraceOptions& options, const DeviceState& state,
            const std::vector<Scrutiny>& scrutiny, bool has_company)
      : block(block),
        traffic(block),
        screen(block, scrutiny),
        recorder(options.selected.value_or(Thread{}).block) {
    block.observers = {&traffic};
    // The screen also tells whether atomics can be put off.
    if (options.finds_races || (has_company && block.program.has_atomics))
      block.observers.push_back(&screen);
    if (options.finds_races && (block.program.allocates || std::ranges::any_of(scrutiny, is_exact)))
      block.observers.push_back(&races.emplace(block, scrutiny));
    if (options.selected) block.observers.push_back(&recorder);
    for (const auto& make : options.recorders)
      block.observers.push_back(others.emplace_back(make(state)).get());
  }

  const sim::Block& block;
  DemandCounter traffic;
  Screen screen;
  std::optional<RaceDetector> races;
  TimelineRecorder recorder;
  std::vector<std::shared_ptr<sim::Observer>> others;
};

/// Adds the precautions that are known to be needed before a run.
void foresee(const sim::Program& program, const TraceOptions& options, const sim::Memory& memory,
             Precautions& precautions) {
  std::vector<Scrutiny>& scrutiny = precautions.scrutiny;
  scrutiny.resize(memory.regions().size());
  const bool last_resort = ++precautions.runs > most_hopeful_runs;
  const bool beyond_screen = program.grid_workspace || program.uses_clusters ||
                             program.heeds_places ||
                             program.kernels.at(0).cluster_in(options.launch) != Dim3(1);
  for (std::size_t i = 0; i < scrutiny.size(); ++i) {
    const sim::Region& region = memory.regions()[i];
    // A kernel that allocates may free these, and get their addresses again.
    const bool on_heap = region.role == sim::Region::heap || region.role == sim::Region::freed;
    if (last_resort || (on_heap && program.allocates) ||
        (beyond_screen && region.space == sim::Space::shared))
      scrutiny[i].level = Scrutiny::exact;
    precautions.alone |= is_exact(scrutiny[i]) && region.space == sim::Space::global;
  }
  // The timeline keeps what each atomic left in memory, so the selected block cannot put them off.
  precautions.alone |=
      program.has_atomics && options.selected && options.selected->block != Dim3(0);
}

std::vector<ChildGrid> children_of(const sim::Block& block) {
  std::vector<ChildGrid> grids;
  grids.reserve(block.children.started.size());
  for (const sim::Child& child : block.children.started) {
    grids.push_back(
        {child.site.grid, child.site, block.program.kernels.at(child.routine).name, child.launch});
  }
  return grids;
}

void gather(std::deque<Observers>& team, Trace& trace) {
  sim::FaultLog faults;
  trace.lines.assign(team.front().traffic.lines().size(), {});
  std::vector<DemandCounter*> counters;

  for (Observers& worker : team) {
    counters.push_back(&worker.traffic);
    trace.recorders.insert(trace.recorders.end(), worker.others.begin(), worker.others.end());
    faults.append(worker.block.faults);
    const std::vector<sim::Work> work = worker.block.work();
    for (std::size_t i = 0; i < trace.lines.size(); ++i) {
      trace.lines[i] += worker.traffic.lines()[i];
      trace.lines[i] +=
          {.instructions = work[i].instructions, .active_lanes = work[i].active_lanes};
    }
    trace.printed.append(worker.block.printed.text);
    trace.printed.cut_short |= worker.block.printed.cut_short;
    if (!worker.recorder.timeline.events.empty())
      trace.timeline = std::move(worker.recorder.timeline);
  }
  trace.demand = std::make_shared<const Demand>(DemandCounter::gather(counters));
  trace.faults = faults.faults();
  drop_explained_faults(trace.faults);

  if (!trace.complete) return;
  for (const Buffer& buffer : trace.state.buffers)
    trace.uses.push_back(team.front().screen.take_use(buffer.region, buffer.input.element.size));
}

}  // namespace

bool run_observed(const sim::Program& program, sim::Configuration configuration,
                  const TraceOptions& options, Precautions& precautions, Trace& trace,
                  Progress& progress) {
  DeviceState& state = trace.state;
  foresee(program, options, state.device.memory, precautions);
  if (precautions.alone) configuration.workers = 1;
  const std::vector<Scrutiny> scrutiny = precautions.scrutiny;
  std::deque<Observers> team;
  const sim::Outcome outcome = state.device.launch(
      program, configuration, state.parameters,
      [&](sim::Block& worker) {
        team.emplace_back(worker, options, state, scrutiny, configuration.workers > 1);
      },
      progress);
  for (std::size_t i = 1; i < team.size(); ++i) team.front().screen.absorb(team[i].screen);
  for (const Observers& worker : team) worker.screen.demand(precautions.scrutiny);
  trace.cancelled = outcome.cancelled;
  if (!trace.cancelled && precautions.scrutiny != scrutiny) {
    precautions.alone |= !options.finds_races;
    return false;
  }
  if (!trace.cancelled && team.size() > 1 && !outcome.finished) {
    precautions.alone = true;
    return false;
  }

  const sim::Block& first = outcome.workers.front();
  trace.blocks_run = outcome.blocks_run;
  trace.complete = outcome.finished && trace.blocks_run == options.launch.blocks();
  trace.cooperative = first.synchronised_grid;
  trace.children = children_of(first);
  gather(team, trace);
  return true;
}

}  // namespace dim3viz
