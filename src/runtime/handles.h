#pragma once

// The opaque pointers by which a program knows its streams, events, graphs and pools.

#include <map>

#include "runtime/call.h"

namespace dim3viz::runtime {

/// They rise, and none is given twice, so a stale handle is never taken for a new one.
std::uint64_t fresh_handle_number();

template <class Handle>
Handle fresh_handle() {
  return pointer_to<Handle>(fresh_handle_number());
}

/// `kind` is "stream", and `maker` is "cudaStreamCreate".
Failure unknown_handle(cudaError_t error, std::string_view kind, std::string_view maker);

/// What `handle` stands for. Throws `unknown_handle`.
template <class Handle, class T>
T& held_by(std::map<Handle, T>& all, Handle handle, cudaError_t error, std::string_view kind,
           std::string_view maker) {
  const auto found = all.find(handle);
  if (found == all.end()) throw unknown_handle(error, kind, maker);
  return found->second;
}

/// Throws a Failure if `flags` has a bit that `allowed` lacks. `names` are those of `allowed`.
void check_flags(std::uint64_t flags, std::uint64_t allowed, std::string_view names);

/// Throws a Failure unless it is 0, the only GPU.
void check_device_number(int device);

}  // namespace dim3viz::runtime
