#include "runtime/registration.h"

#include <sys/prctl.h>

#include <csignal>
#include <deque>
#include <mutex>

#include "recording/run_settings.h"
#include "runtime/code.h"

namespace dim3viz::runtime {
namespace {

struct Register {
  std::mutex mutex;
  std::deque<std::optional<unsigned>> handles;  ///< Each has its module's number.
  std::map<const void*, Registered> kernels, variables;
  std::vector<ManagedVariable> managed;
};

/// Never destroyed, since a program's own destructors still make calls.
Register& the_register() {
  static Register* const kept = std::make_unique<Register>().release();
  return *kept;
}

void** handle_for(std::optional<unsigned> module) {
  const std::scoped_lock lock(the_register().mutex);
  return reinterpret_cast<void**>(&the_register().handles.emplace_back(module));
}

Registered name_in(void** handle, const char* symbol) {
  return {*reinterpret_cast<const std::optional<unsigned>*>(handle), symbol};
}

std::optional<Registered> look_up(const std::map<const void*, Registered>& all,
                                  const void* address) {
  const std::scoped_lock lock(the_register().mutex);
  const auto found = all.find(address);
  return found != all.end() ? std::optional(found->second) : std::nullopt;
}

[[gnu::constructor]] void join_the_run() {
  if (!has_run_settings()) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (current_run_settings().prints_by_line) std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

}  // namespace

std::optional<Registered> registered_kernel(const void* function) {
  return look_up(the_register().kernels, function);
}

std::optional<Registered> registered_variable(const void* address) {
  return look_up(the_register().variables, address);
}

std::vector<ManagedVariable> take_managed_variables() {
  const std::scoped_lock lock(the_register().mutex);
  return std::exchange(the_register().managed, {});
}

// nvcc's generated code, and the glue of src/program/linking.cpp, call these by these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __dim3vizModule(unsigned number) { return handle_for(number); }

/// Stands in for a function of `library`, or of the runtime's own if that is empty.
void __dim3vizLacks(const char* function, const char* library) {
  answer(
      function,
      [&](Context&) {
        throw Lacking{function + (*library != 0 ? std::string(", from ") + library : "")};
      },
      AfterFault::works);
}

/// Only a library that was compiled beforehand gets here.
void** __cudaRegisterFatBinary(void*) { return handle_for(std::nullopt); }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** handle, const char* function, char*, const char* symbol, int,
                            uint3*, uint3*, dim3*, dim3*, int*) {
  const std::scoped_lock lock(the_register().mutex);
  the_register().kernels.emplace(function, name_in(handle, symbol));
}

void __cudaRegisterVar(void** handle, char* address, char*, const char* symbol, int, std::size_t,
                       int, int) {
  const std::scoped_lock lock(the_register().mutex);
  the_register().variables.emplace(address, name_in(handle, symbol));
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char*, const char* symbol, int,
                              std::size_t, int, int) {
  const std::scoped_lock lock(the_register().mutex);
  the_register().managed.push_back({name_in(handle, symbol), host_pointer});
}

/// Host code calls this before it first uses a managed variable. Any call gives those their places.
char __cudaInitModule(void**) {
  answer(__func__, [](Context&) {}, AfterFault::works);
  return 1;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = pointer_to<cudaKernel_t>(address_of(function));
  return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return answer(__func__, [&](Context& context) {
    kernel_of(context, function);
    __cudaGetKernel(&target_of(kernel, "kernelPtr"), function);
  });
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace dim3viz::runtime
