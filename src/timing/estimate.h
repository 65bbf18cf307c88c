#pragma once

// How long a launch or a copy would take on a GPU. docs/timing.md describes the model.

#include <array>
#include <memory>
#include <string>

#include "launch/gpu_model.h"
#include "recording/activity.h"

namespace dim3viz {

namespace sim {
struct Program;
}
struct Trace;
struct Workload;

/// What a kernel can be bound by.
enum class Limiter : std::uint8_t {
  launch,
  blocks,  ///< The rate at which they can be started.
  issue,
  doubles,
  special,  ///< Special functions, divisions and conversions.
  tensor,
  shared,
  l1,
  l2,
  dram,
  atomics,  ///< Those that take turns at one place.
  latency
};

inline constexpr std::size_t limiter_count = static_cast<std::size_t>(Limiter::latency) + 1;

/// The modelled time of one launch.
struct Estimate {
  /// The time that one resource would take if all the others were free.
  struct Part {
    double microseconds = 0;
    std::string file;
    unsigned line = 0;  ///< The one that uses it most, or 0.
  };

  /// From the kernel's start on the GPU to its end, as a profiler shows it. The host's call and the
  /// gap before the kernel are not in it.
  double microseconds = 0;
  std::array<Part, limiter_count> parts;
  Limiter bound = Limiter::launch;
  std::string cause;  ///< What to call the bound in this kernel: "bank conflicts".
  double fill = 0;    ///< The share of the GPU's places for blocks that it takes, from 0 to 1.

  bool sampled = false;      ///< It is scaled up from some of the blocks.
  bool unoptimised = false;  ///< It is of code that was built with `-G`.

  const Part& part(Limiter limiter) const { return parts[static_cast<std::size_t>(limiter)]; }
};

/// A GPU that is given launches and copies in turn, and remembers what they leave in its L2 cache.
class ModelledGpu {
 public:
  explicit ModelledGpu(const GpuModel& gpu);
  ModelledGpu(const ModelledGpu&) = delete;
  ModelledGpu& operator=(const ModelledGpu&) = delete;
  ~ModelledGpu();

  /// All that `run` needs, which can be kept for a launch that repeats this one. `launch` has the
  /// kernel's registers and only its dynamic shared memory. `program` must outlive this object.
  std::shared_ptr<const Workload> workload(const Trace& trace, const sim::Program& program,
                                           const Launch& launch);

  Estimate run(const Workload& workload);

  /// Microseconds on the GPU. `pageable` is about the host's memory.
  double copy(timed::Direction direction, std::uint64_t bytes, bool pageable) const;
  double memset(std::uint64_t bytes) const;

  /// A copy or a memset has read or written so many bytes of a region of the device.
  void touched(unsigned region, std::uint64_t bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// For a launch that is timed as benchmarks do, straight after one like it.
Estimate estimate_launch(const Trace& trace, const sim::Program& program, const Launch& launch,
                         const GpuModel& gpu);

/// As in JSON: "dram".
std::string_view name_of(Limiter limiter);

/// In a sentence: "memory traffic".
std::string_view words_for(Limiter limiter);

/// "Bound by memory traffic, above all on line 12."
std::string bound_sentence(const Estimate& estimate);

}  // namespace dim3viz
