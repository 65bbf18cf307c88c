#pragma once

#include <functional>

#include "sim/asynchrony.h"
#include "sim/children.h"
#include "sim/program.h"

namespace dim3viz::sim {

struct Path;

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

/// Runs blocks of one launch, one after another. Each warp runs until it has to wait.
class Block {
 public:
  /// `Device::launch` makes these, once it has prepared the memory.
  Block(const Program& program, const Launch& launch, Memory& memory, std::uint64_t budget);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  /// To its end, or until it waits for the whole grid. False if it could not get there, which a
  /// fault then explains. Throws Unsupported.
  bool run(Dim3 block);

  /// Likewise, once all blocks have been run: the rest of those that wait, and all child grids.
  bool finish_launch();

  const Program& program;
  Launch launch;  ///< Of the grid that is running.
  Arch arch = arch_for(90);
  Memory& memory;
  std::vector<Observer*> observers;
  std::function<void()> check_in;  ///< Called every millisecond or so. It may throw.

  FaultLog faults;
  Printed printed;
  Children children;
  std::uint64_t blocks_ended = 0;  ///< Of the host's launch.
  std::uint64_t longest = 0;  ///< The most instructions that one of them took in its first turn.
  bool synchronised_grid = false;

  // The rest is for the warps.

  /// 0 for the host's launch; else that of a kernel, in the order that they run.
  unsigned grid = 0;
  unsigned routine = 0;                   ///< That grid's kernel.
  unsigned round = 0;                     ///< How often that grid has synchronised.
  std::vector<Observer*> step_observers;  ///< Those of `observers` that follow steps.
  Dim3 index{0};
  std::vector<std::byte> shared;
  std::uint64_t instructions = 0;  ///< That this block's warps have run.
  Barriers barriers;

  void executed(const Stretch& stretch);
  void synchronised(const Synchronisation& event);
  void signalled(const Signal& signal);
  void landed(const Access& store, bool at_barrier);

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

  struct Paused {
    Dim3 index;
    std::vector<std::byte> shared;
    std::uint64_t instructions;
    std::vector<Warp> warps;
    Barriers barriers;
  };

  void start(Dim3 block);
  void take_turn();
  bool pass_barrier();
  void check_barrier(const Warp& first, const Path& leader);
  void tally(Tally kind);

  std::uint32_t grid_arrivals() const;
  void check_residency(const Site& site);
  void pause();
  void take_turns();
  void start_grid(Child child);
  void run_children();

  Launch host_launch_;
  std::vector<Warp> warps_;
  std::vector<Paused> paused_;
  bool resumed_ = false;  ///< And it has passed no barrier since.
  std::uint64_t budget_, since_check_in_ = 0;
};

}  // namespace dim3viz::sim
