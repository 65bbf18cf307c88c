#include "trace/run.h"

#include <deque>

#include "trace/races.h"

namespace dim3viz {
namespace {

/// Those of one worker.
struct Observers {
  Observers(sim::Block& block, const TraceOptions& options, const DeviceState& state)
      : block(block),
        traffic(block.memory, block.program.lines.size()),
        races(block, state.buffers),
        recorder(options.selected.value_or(Thread{}).block) {
    block.observers = {&traffic, &races};
    if (options.selected) block.observers.push_back(&recorder);
    for (const auto& make : options.recorders)
      block.observers.push_back(others.emplace_back(make(state)).get());
  }

  const sim::Block& block;
  TrafficCounter traffic;
  RaceDetector races;
  TimelineRecorder recorder;
  std::vector<std::shared_ptr<sim::Observer>> others;
};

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

  for (Observers& worker : team) {
    trace.recorders.insert(trace.recorders.end(), worker.others.begin(), worker.others.end());
    faults.append(worker.block.faults);
    for (std::size_t i = 0; i < trace.lines.size(); ++i)
      trace.lines[i] += worker.traffic.lines()[i];
    trace.printed.append(worker.block.printed.text);
    trace.printed.cut_short |= worker.block.printed.cut_short;
    if (!worker.recorder.timeline.events.empty())
      trace.timeline = std::move(worker.recorder.timeline);
  }
  trace.faults = faults.faults();
  drop_explained_faults(trace.faults);

  if (!trace.complete) return;
  for (const Buffer& buffer : trace.state.buffers)
    trace.uses.push_back(team.front().races.use_of(buffer));
}

}  // namespace

bool run_observed(const sim::Program& program, const sim::Configuration& configuration,
                  const TraceOptions& options, Trace& trace, Progress& progress) {
  DeviceState& state = trace.state;
  std::deque<Observers> team;
  const sim::Outcome outcome = state.device.launch(
      program, configuration, state.parameters,
      [&](sim::Block& worker) { team.emplace_back(worker, options, state); }, progress);
  for (std::size_t i = 1; i < team.size(); ++i) {
    if (!outcome.finished || !team.front().races.absorb(team[i].races)) return false;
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
