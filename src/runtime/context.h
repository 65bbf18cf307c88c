#pragma once

#include <mutex>
#include <typeindex>

#include "launch/gpu_model.h"
#include "recording/run_settings.h"
#include "runtime/allocations.h"
#include "runtime/hazards.h"
#include "runtime/log.h"
#include "runtime/modelled_time.h"
#include "sim/device.h"

namespace dim3viz::runtime {

/// All that the runtime knows. There is one, and it lasts until the process ends, since a
/// program's own destructors still make calls.
class Context {
 public:
  /// Makes it if need be.
  static Context& get();
  static bool exists();

  const RunSettings settings;
  const GpuModel gpu;
  sim::Device device;
  Log log;
  Allocations allocations{*this};
  Hazards hazards{*this};
  ModelledTime time{*this, gpu};

  Site site;                        ///< Of the call that is being answered.
  cudaError_t fault = cudaSuccess;  ///< What a kernel's fault makes every later call return,
  bool fault_is_known = false;      ///< once the host has waited for that kernel.

  /// The state of one part of the API. It starts afresh after `cudaDeviceReset`.
  template <class Part>
  Part& part() {
    std::shared_ptr<void>& held = parts_[typeid(Part)];
    if (!held) held = std::make_shared<Part>();
    return *static_cast<Part*>(held.get());
  }

  /// The host has waited for this work. It prints what kernels have printed, and throws a Failure
  /// if one of them has had a fault.
  void host_waited(const Clock& work);

  /// Runs `wait` while other host threads may make calls.
  void without_lock(const std::function<void()>& wait);

  /// Frees all, as `cudaDeviceReset` does.
  void reset();

  /// For stdout and stderr, from kernels that the host has not waited for.
  std::string unprinted, complaints;
  recorded::Place printer;  ///< The last launch that added to `unprinted`.
  void print();

  std::recursive_mutex mutex;  ///< Held by whoever uses the context.

 private:
  explicit Context(RunSettings given);

  std::map<std::type_index, std::shared_ptr<void>> parts_;
};

}  // namespace dim3viz::runtime
