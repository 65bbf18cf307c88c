#include "runtime/context.h"

#include <cstdio>

#include "runtime/code.h"
#include "runtime/probes.h"
#include "runtime/streams.h"

namespace dim3viz::runtime {

namespace {

std::atomic<bool> context_exists = false;

}  // namespace

Context::Context(RunSettings given)
    : settings(std::move(given)),
      gpu(parse_gpu(settings.gpu, arch_for(90))),
      log(settings.journal) {
  context_exists = true;
}

bool Context::exists() { return context_exists; }

Context& Context::get() {
  static Context& context = *new Context(current_run_settings());
  return context;
}

void Context::host_waited(const Clock& work) {
  hazards.settle(work);
  print();
  if (fault == cudaSuccess) return;
  fault_is_known = true;
  // The kernel's own finding tells the cause.
  throw Failure{.error = fault, .expected = true};
}

void Context::without_lock(const std::function<void()>& wait) {
  const Site own = site;
  mutex.unlock();
  wait();
  mutex.lock();
  site = own;
}

void Context::print() {
  std::fwrite(unprinted.data(), 1, unprinted.size(), stdout);
  std::fwrite(complaints.data(), 1, complaints.size(), stderr);
  unprinted.clear();
  complaints.clear();
}

void Context::reset() {
  try {
    wait_for_device(*this);
  } catch (const Failure&) {
    print();  // The reset itself works after a fault.
  }
  for (Allocation* allocation : allocations.in_use()) {
    if (!allocation->is_variable) allocations.remove(*allocation);
  }
  part<Probes>().close(*this);
  parts_.clear();
  reset_variables(*this);
  device.memory.set_heap_size(sim::Memory().heap_size());
  // After a fault, the process cannot use the GPU again.
  if (fault != cudaSuccess) fault = cudaErrorDevicesUnavailable;
}

}  // namespace dim3viz::runtime

cudaError_t cudaDeviceReset() {
  namespace runtime = dim3viz::runtime;
  return runtime::answer(__func__, &runtime::Context::reset, runtime::AfterFault::works);
}
