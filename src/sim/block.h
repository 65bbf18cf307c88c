#pragma once

#include <climits>
#include <deque>
#include <functional>

#include "sim/asynchrony.h"

#include "sim/children.h"
#include "sim/deferred.h"
#include "sim/window.h"

namespace dim3viz::sim {

/// What `printf` wrote, up to the size of the GPU's own buffer for it.
struct Printed {
  static constexpr std::size_t most = 1U << 20U;

  std::string text;
  bool cut_short = false;

  void append(std::string_view more) {
    cut_short |= more.size() > most - text.size();
    text += more.substr(0, most - text.size());
  }
};

/// The instructions that warps have run, and their active lanes summed over those.
struct Work {
  std::uint64_t instructions = 0, active_lanes = 0;

  void add(std::uint64_t count, Mask lanes) {
    instructions += count;
    active_lanes += count * std::popcount(lanes);
  }
};

/// How evenly work is shared out, in warp instructions. A block's path is what its busiest warp
/// runs from each barrier to the next.
struct Balance {
  std::uint64_t blocks = 0;  ///< That have ended.
  std::uint64_t paths = 0;   ///< Summed over those.
  std::uint64_t longest_path = 0, longest_block = 0;

  void add(const Balance& other) {
    blocks += other.blocks;
    paths += other.paths;
    longest_path = std::max(longest_path, other.longest_path);
    longest_block = std::max(longest_block, other.longest_block);
  }
};

/// The cluster that the running block belongs to.
struct Cluster {
  Dim3 shape{1};
  unsigned size = 1, rank = 0;
  std::uint32_t first_serial = 0;  ///< Its blocks' serial numbers follow this in their order.
};

/// The first block of each cluster that has one of these.
std::vector<Dim3> cluster_leaders(const std::vector<Dim3>& blocks, Dim3 shape);

/// Runs blocks of one launch, one after another. Each warp runs until it has to wait.
class alignas(64) Block {
 public:
  /// `Device::launch` makes these, once it has prepared the memory.
  Block(const Program& program, const Launch& launch, Memory& memory, std::uint64_t budget);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  /// To its end, or until it waits for other blocks. False if it could not get there, which a fault
  /// then explains unless the launch is `abandoned`. A cluster's first block stands for all of it,
  /// and its others for nothing. Throws Unsupported.
  bool run(Dim3 block);

  /// Likewise, once all blocks have been run: the rest of those that wait, and all child grids.
  bool finish_launch();

  /// For each of `Program::lines`.
  std::vector<Work> work() const;

  /// How often a warp has started each of `Program::segments`.
  std::vector<std::uint64_t> segment_runs() const;

  const Program& program;
  Launch launch;  ///< Of the grid that is running.
  Arch arch = arch_for(90);
  unsigned sms = 1;
  bool is_sample = false;  ///< Some blocks of the launch will never run.
  Memory& memory;
  std::vector<Observer*> observers;
  std::function<void()> check_in;  ///< Called every millisecond or so. It may throw.

  bool beside_others = false;               ///< Other workers are running blocks too.
  std::optional<DeferredAtomics> deferred;  ///< If some of those have earlier blocks.
  bool interacts = false;  ///< A block has heeded an atomic or a flag, so their order matters.
  bool abandoned = false;  ///< The launch ends early, with no fault. Observers may set it.

  FaultLog faults;
  Printed printed;
  Children children;
  std::uint64_t blocks_ended = 0;  ///< Of the host's launch.
  bool synchronised_grid = false;
  Balance balance;

  // The rest is for the warps.

  /// 0 for the host's launch; else that of a kernel, in the order that they run.
  unsigned grid = 0;
  unsigned routine = 0;                   ///< That grid's kernel.
  unsigned round = 0;                     ///< How often that grid has synchronised.
  std::vector<Observer*> step_observers;  ///< Those of `observers` that follow steps.
  bool watched = false;                   ///< Someone follows this block's steps or lines.
  bool lists_offsets = false;             ///< Someone needs `Access::offsets`.
  Dim3 index{0};
  std::uint32_t serial = 0;  ///< Counts this worker's blocks from 1, in the order that they start.
  std::vector<std::byte> shared;
  std::vector<std::uint32_t> undefined_shared;  ///< Empty, or the `Origin` of each word.
  std::uint64_t instructions = 0;               ///< That this block's warps have run.
  std::uint64_t copied_chunks = 0;              ///< By TMA.
  std::uint64_t path_length = 0;                ///< As in `Balance`.
  Barriers barriers;
  unsigned failed_waits = 0;  ///< At `mbarrier` objects, since any barrier changed.
  Cluster cluster;
  std::vector<Habit> habits;

  /// For a warp that takes one step at a time.
  void reached(unsigned step) { ++steps_reached_[step]; }
  void executed(const Stretch& stretch);

  /// For the whole segment that starts at this step.
  void executed(const Warp& warp, unsigned first, Mask lanes, unsigned caller_line) {
    const Segment& segment = program.segments[first];
    segment_work_[first].add(1, lanes);
    if (segment.in_library != 0) line_work_[caller_line].add(segment.in_library, lanes);
    instructions += segment.end - first;
    if (instructions <= alarm_) return;
    const unsigned line = program.steps[segment.end - 1].line;
    check_progress(warp, lanes, line != 0 ? line : caller_line);
  }

  void reach_partial_barrier(Warp& warp, const Path& path, const Step& step);

  void arrive_in_cluster(const Warp& warp, Mask lanes, bool orders);

  /// Of a block of the cluster, which may be this one.
  std::byte* shared_of(unsigned rank);
  Barriers& barriers_of(unsigned rank);

  /// Reports a lane that uses a region of a block which has not started, or has ended.
  void check_presence(const Warp& warp, unsigned lane, unsigned rank, unsigned region);

  void synchronised(const Synchronisation& event);
  void signalled(const Signal& signal);
  void landed(const Access& store, bool at_barrier);

  /// For an atomic or volatile access to global memory.
  void signal_globally(Warp& warp, const Access& access);

  /// Sets `interacts`, and abandons a launch that has several workers.
  void interact();

  /// Shared memory is about to get its first undefined value.
  void expect_undefined();

  const Launch& launch_of(unsigned which) const {
    return which == 0 ? host_launch_ : children.started[which - 1].launch;
  }

  /// "thread 3 of block 0 of child grid 2"
  std::string describe(const Site& site) const;

  /// A fault whose cause is "At PLACE, THREAD `what`".
  Fault fault(Severity severity, const Site& site, std::string_view what, std::string fix) const;

  /// Records an error, and gives the block up.
  [[noreturn]] void stop(Code code, const Site& site, std::string_view what, std::string fix);

 private:
  struct Stopped {};

  /// A block that has polled so often in vain is taken to be waiting for another.
  static constexpr int first_patience = 1024, endless_patience = INT_MAX;

  struct Paused {
    Dim3 index;
    std::uint32_t serial;
    std::vector<std::byte> shared;
    std::vector<std::uint32_t> undefined_shared;
    std::uint64_t instructions, path_length;
    std::vector<Warp> warps;
    Barriers barriers;
    bool leaves_grid_sync;
  };

  struct Member {
    enum State : std::uint8_t { unstarted, present, ended };

    State state = unstarted;
    Paused turn;
  };

  void start(Dim3 block);
  void finish_block();
  void tell_observers();
  void forget_windows();
  void take_turn();
  void check_progress(const Warp& warp, Mask lanes, unsigned line);
  bool pass_barrier();
  bool all_at_one_barrier() const;
  void check_barrier(const Warp& first, const Path& leader);
  void tally(Tally kind);
  bool open_partial_barrier(unsigned number);
  bool pass_partial_barriers();

  std::uint32_t grid_arrivals() const;
  Count resident_blocks() const;
  void check_residency(const Site& site);
  Paused put_aside();
  void pause(std::deque<Paused>& queue);
  void resume(Paused turn, int patience);

  void run_cluster(Dim3 first);
  void take_turn_in_cluster();
  void complete_cluster_phase();
  void pass_cluster_barrier();
  [[noreturn]] void give_up_in_cluster();

  void admit(Dim3 block);
  void resume_stalled(Count until);
  [[noreturn]] void give_up_waiting(const Site& site);
  void take_turns();
  void start_grid(Child child);
  void run_children();

  Launch host_launch_;
  std::vector<Warp> warps_;
  std::vector<Work> line_work_, segment_work_;
  std::vector<std::uint64_t> steps_reached_;
  std::uint32_t started_ = 0;
  std::uint64_t budget_,
      alarm_ = 0;                ///< At the alarm it is time to check in, or the budget is spent.
  unsigned until_check_in_ = 0;  ///< In blocks.

  std::vector<Member> members_;  ///< By rank, while a cluster runs.
  std::deque<Paused> at_grid_sync_, stalled_;
  bool leaves_grid_sync_ = false;    ///< It has passed no barrier since it was resumed there.
  int patience_ = 0;                 ///< The polls in vain before the block lets others run.
  std::uint64_t spent_stalled_ = 0;  ///< Instructions since any block got anywhere.
};

}  // namespace dim3viz::sim
