#pragma once

#include "launch/mapping.h"
#include "sim/block.h"
#include "trace/marks.h"
#include "trace/state.h"
#include "trace/timeline.h"
#include "trace/traffic.h"

namespace dim3viz {

struct Demand;

struct TraceOptions {
  Launch launch;
  Arch arch = arch_for(90);
  unsigned sms = 0;          ///< As in `sim::Configuration`.
  std::optional<Data> data;  ///< What the launch is meant to cover.
  std::vector<Dim3> sample;  ///< The blocks to run, in the grid's order. Empty for all of them.
  std::optional<Thread> selected;  ///< Its block's timeline is kept.
  std::uint64_t budget = sim::Configuration{}.budget;
  bool finds_races = true;  ///< And reads of unset shared memory.
  /// Each makes a further observer. Every worker has its own, and they end up in the trace.
  std::vector<std::function<std::shared_ptr<sim::Observer>(const DeviceState&)>> recorders;
};

/// One launch by a kernel.
struct ChildGrid {
  unsigned parent = 0;  ///< As `sim::Block::grid` counts.
  sim::Site site;       ///< The thread of that grid which launched it.
  std::string kernel;
  Launch launch;
};

/// What one launch did. It is the same on every run, however many cores share the work.
struct Trace {
  DeviceState state;  ///< As the kernel left it.

  std::vector<Finding> launch_findings;  ///< No block runs if the launch is illegal.
  std::vector<sim::Fault> faults;
  std::uint64_t blocks_chosen = 0;
  std::uint64_t blocks_run = 0;  ///< To their end.
  bool complete = false;         ///< All of them were.
  bool cancelled = false;        ///< Only `trace_in_place` gives such a trace.
  bool cooperative = false;      ///< It synchronised its whole grid.

  std::vector<Traffic> lines;            ///< For each of `Program::lines`.
  std::vector<BufferUse> uses;           ///< For each of `state.buffers`, when complete.
  std::shared_ptr<const Demand> demand;  ///< Null if no block ran.
  BlockTimeline timeline;
  sim::Printed printed;
  std::vector<ChildGrid> children;                        ///< The first is grid 1.
  std::vector<std::shared_ptr<sim::Observer>> recorders;  ///< In the order of their blocks.

  template <class Recorder>
  std::vector<Recorder*> recorded() const {
    std::vector<Recorder*> found;
    for (const auto& each : recorders) {
      if (auto* recorder = dynamic_cast<Recorder*>(each.get())) found.push_back(recorder);
    }
    return found;
  }

  Traffic total() const;
  bool has_error() const;
};

/// Whether a GPU would accept this launch of the kernel.
bool can_launch(const sim::Program& program, const TraceOptions& options);

/// Runs the kernel on exactly the state that `set_up` gives. That is called again if the launch
/// turns out to need one core or closer checks. Throws
/// sim::Unsupported and Cancelled.
Trace trace_launch(const sim::Program& program, const std::function<DeviceState()>& set_up,
                   const TraceOptions& options, Progress& progress);

struct Precautions;

/// Runs a legal launch on `trace.state` as it is. Its memory's checkpoint is the
/// state before. A kernel's `precautions` may be kept, so that its next launch need not start
/// again. If it is cancelled, the trace has what was found until then.
void trace_in_place(const sim::Program& program, const TraceOptions& options,
                    Precautions& precautions, Trace& trace, Progress& progress);

/// With its file and line, and the other access as a related place.
Finding placed_finding(const sim::Fault& fault, const sim::Program& program);

/// Those on which anything ran, in the order of their files.
std::vector<unsigned> lines_run(const Trace& trace, const sim::Program& program);

/// One access of one thread.
struct Touch {
  sim::Access::Kind kind;
  unsigned line, region;
  std::int64_t index;
};

/// All that the selected thread touched, in order.
std::vector<Touch> touches_of(const Trace& trace, const TraceOptions& options);

}  // namespace dim3viz
