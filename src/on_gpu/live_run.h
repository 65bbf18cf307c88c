#pragma once

// Runs a repeated call on a GPU, a step at a time, for as long as a window shows it. The launches
// happen in a child process, which a fault or an endless kernel can take with it. The buffers
// belong to this process, which lends them to the child by CUDA's inter-process handles, so they
// outlive it and can be drawn from where they are.

#include "gpu/devices.h"
#include "gpu/owners.h"
#include "guess/iteration.h"
#include "on_gpu/live_child.h"

namespace dim3viz {

/// Any thread may use it, but only one at a time. Its functions throw std::runtime_error with the
/// reason as a clause, and Cancelled.
class LiveRun {
 public:
  /// `code` is the PTX, and `iteration` must outlive this. `program` is dim3viz.
  LiveRun(Device device, const std::string& code, const Iteration& iteration,
          std::filesystem::path program, Progress& progress);

  /// How many steps the buffers have been through.
  unsigned steps() const { return steps_; }

  /// Gives the buffers their first contents again.
  void rewind();

  /// Runs one more step with these launches, and returns its milliseconds by the GPU's clock. It
  /// starts the child if there is none. If the step fails, the child is ended and the run rewound.
  double step(const std::vector<Launch>& launches, Progress& progress);

  /// Where one of the iteration's arrays now is, in device memory.
  const std::byte* place_of(unsigned array) const;

  /// The simulated device, with the buffers as they now are.
  sim::Device download(Progress& progress) const;

  /// Of the child; 0 if there is none.
  int process_id() const { return child_ ? child_->id() : 0; }

 private:
  struct Slot {
    std::size_t offset = 0, size = 0;  ///< In `memory_`. A variable has none.
    DeviceMemory first;                ///< Its first contents, unless they never change.
  };

  void upload(const sim::Memory& memory);
  void write_job(const sim::Memory& memory) const;
  unsigned slot_of(unsigned array, unsigned step) const;

  Device device_;
  const Iteration* iteration_;
  std::filesystem::path program_;
  TemporaryFolder folder_;
  DeviceMemory memory_;
  std::vector<Slot> slots_;  ///< One for each array, which holds it in the first step.
  unsigned steps_ = 0;
  std::optional<LiveChild> child_;  ///< After the memory, so that it is ended first.
};

}  // namespace dim3viz
