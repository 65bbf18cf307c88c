#pragma once

// A call that is repeated. Its launches make one step, and between two steps some buffers exchange
// their contents. All the steps run in place on one device, so their number costs no memory.

#include <mutex>

#include "guess/pass.h"
#include "trace/run.h"

namespace dim3viz {

class Iteration {
 public:
  struct Array {
    std::string name;  ///< As a sequence calls it.
    Buffer buffer;
    bool read = false, written = false;
    unsigned writer = 0;  ///< The last of a step's launches that writes it.
  };

  /// Places in `arrays`. Each gets the contents of the next, and the last those of the first.
  using Ring = std::vector<unsigned>;

  /// Before one of a step's launches, or after them all. Steps count from 1.
  struct Place {
    unsigned step = 1, launch = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// `first` is the first step, or a sample of it, and must outlive this. With no `swaps`, an input
  /// and an output that are alike are exchanged. If it `remembers`, it keeps some earlier states to
  /// go back to. Throws std::invalid_argument for a swap that cannot be made.
  Iteration(std::span<const KernelPass> first, const std::vector<std::string>& swaps,
            bool remembers, Progress& progress);

  std::span<const KernelPass> launches() const { return first_; }
  const std::vector<Array>& arrays() const { return arrays_; }
  const std::vector<Ring>& rings() const { return rings_; }

  /// Why there can be no second step, and what to do about it; empty if there can.
  const std::string& obstacle() const { return obstacle_; }

  Place after(unsigned step) const {
    return step == 0 ? Place{} : Place{step, static_cast<unsigned>(first_.size())};
  }

  /// A launch's parameters and buffers, with no device; and the same with this one.
  const DeviceState& shell(unsigned launch) const { return shells_[launch]; }
  DeviceState state_of(unsigned launch, sim::Device device) const;

  /// Runs one of the launches with other options, and leaves the device as it was. The trace has
  /// only its faults, its recorders and its counts of blocks.
  Trace try_launch(unsigned launch, sim::Device& device, const TraceOptions& options,
                   Progress& progress) const;

  /// The sole use of the device, for as long as it lives.
  class Cursor {
   public:
    Cursor(const Iteration& iteration, Progress& progress)
        : iteration_(&iteration), progress_(&progress), lock_(iteration.mutex_) {}

    /// Returns false if a launch on the way did not run to its end. The device is then as that
    /// launch left it.
    bool go_to(Place wanted);

    /// Runs the launch that is next, with these recorders too. Returns as `go_to` does.
    bool run_next(const decltype(TraceOptions::recorders)& recorders);

    /// `Iteration::try_launch`, on the device as it is.
    Trace try_launch(unsigned launch, const TraceOptions& options);

    Place place() const { return iteration_->now_.place; }
    sim::Device& device() const { return iteration_->now_.device; }

    /// What the steps up to this one have shown, each kind once, with the step that first did.
    std::vector<std::pair<unsigned, Finding>> findings(unsigned last_step) const;

   private:
    void go_back_for(Place wanted);
    void start_next_step();

    const Iteration* iteration_;
    Progress* progress_;
    std::scoped_lock<std::mutex> lock_;
  };

 private:
  struct State {
    Place place;
    sim::Device device;
    bool is_whole = false;  ///< Or there is no device, or one that was left in mid-launch.
    bool can_undo = false;  ///< Its memory's checkpoint is from before the last launch.
    bool stopped = false;   ///< That launch did not end.
  };

  sim::Device first_device(Progress& progress) const;
  void find_arrays(Progress& progress);
  void choose_rings();
  void remember() const;

  std::span<const KernelPass> first_;
  std::vector<DeviceState> shells_;  ///< For each launch, with no device.
  std::vector<Array> arrays_;
  std::vector<Ring> rings_;
  std::string obstacle_;
  bool remembers_;

  mutable std::mutex mutex_;
  mutable State now_;
  mutable std::map<unsigned, sim::Device> kept_;  ///< Before a step.
  mutable unsigned steps_apart_ = 2;
  mutable bool launches_are_slow_ = true;
  mutable std::vector<Precautions> precautions_;
  mutable std::vector<std::pair<unsigned, Finding>> findings_;
};

}  // namespace dim3viz
