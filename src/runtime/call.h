#pragma once

// How every function of the API is answered.

#include <cuda_runtime_api.h>

#include <functional>

#include "recording/recording.h"
#include "sim/memory.h"

namespace dim3viz::runtime {

class Context;

/// A call of the API, and the line of the user's code that led to it.
struct Site {
  std::string call;  ///< `cudaMemcpy`. Empty for `<<<...>>>`.
  recorded::Place place;
  bool direct = true;  ///< The user's code made it, rather than a library such as Thrust.
};

/// Thrown by a call that fails on a real GPU too. It becomes the call's result, the thread's last
/// error and a finding, whose message is "cudaMalloc failed with cudaErrorX: `cause` `fix`".
struct Failure {
  cudaError_t error = cudaErrorInvalidValue;
  std::string cause;  ///< A sentence that starts in lower case.
  std::string fix;    ///< A sentence.
  Code code = Code::api_error;
  std::vector<Finding::Related> related;
  bool expected = false;  ///< It is an answer rather than a mistake, so it gets no finding.
  std::optional<recorded::Event> event;  ///< What was tried, if more is known than the call.
};

/// Thrown for something that works on a GPU but that dim3viz lacks. It ends the program with
/// "FILE:LINE: The program uses `what`", so `what` is a phrase such as "mipmapped arrays".
struct Lacking {
  std::string what;
};

/// What a call does once a kernel's fault has spoilt the context.
enum class AfterFault : std::uint8_t { fails, works };

/// Runs the body of an API function, with the context to itself. `name` is `__func__`.
cudaError_t answer(const char* name, const std::function<void(Context&)>& body,
                   AfterFault after_fault = AfterFault::fails);

/// The same for a call whose site is known already.
cudaError_t answer_at(Site site, const std::function<void(Context&)>& body,
                      AfterFault after_fault = AfterFault::fails);

/// Throws a Failure for a null pointer, which is the parameter `name`. Otherwise gives its target.
template <class T>
T& target_of(T* pointer, std::string_view name) {
  if (pointer != nullptr) return *pointer;
  throw Failure{cudaErrorInvalidValue, "its argument " + std::string(name) + " is a null pointer.",
                "Give it the address of a variable, with & before the name."};
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// Whether only a kernel could use it.
inline bool is_device_address(std::uint64_t address) {
  return address >> sim::address::slot_bits >= sim::address::first_region_slot;
}

template <class Pointer = void*>
Pointer pointer_to(std::uint64_t address) {
  return std::bit_cast<Pointer>(address);
}

}  // namespace dim3viz::runtime
