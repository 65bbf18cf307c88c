#pragma once

#include "launch/mapping.h"
#include "sim/block.h"
#include "trace/loading.h"
#include "trace/shadow.h"
#include "trace/timeline.h"
#include "trace/traffic.h"

namespace dim3viz {

struct TraceOptions {
  Launch launch;
  Arch arch = arch_for(90);
  std::optional<Data> data;            ///< Defaults suit it, or else the launch.
  std::vector<std::string> arguments;  ///< `NAME=VALUE`
  std::vector<std::string> suggested;  ///< Likewise, but only defaults: `written_arguments`.
  bool all_blocks = false;
  bool hurry = false;  ///< Unless `all_blocks`, also samples a launch that would take many seconds.
  std::optional<Thread> selected;     ///< Its block's timeline is kept.
  std::uint64_t budget = 50'000'000;  ///< Warp instructions for each block.

  /// Changes the memory once the arguments are in it, as an earlier launch would have.
  std::function<void(DeviceState&)> prepare;

  /// Each makes a further observer. Every worker has its own, and they end up in the trace.
  std::vector<std::function<std::shared_ptr<sim::Observer>(const DeviceState&)>> recorders;

  Size3 data_size() const { return data ? data->size : max(launch.reach(), Size3(1)); }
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
  std::vector<Argument> arguments;
  DeviceState state;  ///< As the kernel left it.

  std::vector<Finding> launch_findings;  ///< No block runs if the launch is illegal.
  std::vector<sim::Fault> faults;
  std::uint64_t blocks_run = 0;  ///< To their end.
  bool complete = false;         ///< All of them were.
  bool cooperative = false;      ///< It synchronised its whole grid.

  std::vector<Traffic> lines;   ///< For each of `Program::lines`.
  std::vector<BufferUse> uses;  ///< For each of `state.buffers`, when complete.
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

/// Throws std::invalid_argument for a bad argument, sim::Unsupported, and Cancelled.
Trace trace_kernel(const sim::Program& program, const ptx::Kernel& kernel,
                   const TraceOptions& options, Progress& progress);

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

/// A small launch with as many dimensions as the kernel reads, for when none is given.
Launch starting_launch(const sim::Program& program);

/// That, unless a few short trials show that its shared arrays are made for another block.
Launch starting_launch(const sim::Program& program, const ptx::Kernel& kernel);

}  // namespace dim3viz
