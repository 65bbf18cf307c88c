#pragma once

// What it costs to drive a GPU, in microseconds. docs/streams-model.md says how it was measured.

#include <cstdint>
#include <string_view>

namespace dim3viz::timed {

/// How long a call keeps its thread busy, apart from waiting. It is 0 for one that only asks or
/// sets something. A launch is `cudaLaunchKernel`.
double call_cost(std::string_view call);

/// What the size of an allocation adds to the cost of the call that makes it or frees it.
double memory_cost(std::uint64_t bytes, bool pinned, bool frees);

/// What each node adds to the cost of instantiating a graph.
inline constexpr double instantiation_per_node = 4;

/// A kernel is this much shorter as a graph's node, since its launch has been prepared.
inline constexpr double saved_in_graph = 0.6;

/// How long a stream stands still for a host function that does nothing.
inline constexpr double host_function_time = 25;

struct Delays {
  double to_start = 3;     ///< From the end of a call until an idle GPU starts its work.
  double in_stream = 0.6;  ///< From the end of some work to the start of work that waited for it.
  double in_graph = 0.1;   ///< The same along a graph's edge.
  double to_return = 1.5;  ///< From the end of some work until a call that waited for it returns.
};

/// An asynchronous copy from pageable memory of up to this size is staged without waiting for its
/// stream.
inline constexpr std::uint64_t most_staged_bytes = 2U << 20U;

/// A call waits if its stream has this much unfinished work.
inline constexpr std::size_t longest_queue = 1024;

inline constexpr unsigned most_concurrent_kernels = 128;

}  // namespace dim3viz::timed
