#pragma once

// Memory that is allocated and freed in the order of a stream or a graph.

#include "runtime/allocations.h"
#include "runtime/work.h"

namespace dim3viz::runtime {

/// A graph's keeps its address, and its allocation, for as long as any node names it.
struct Pooled {
  std::uint64_t address = 0, bytes = 0;
  cudaMemPool_t pool = nullptr;  ///< Null for a graph's.
  bool in_use = false;
  bool has_freer = false;  ///< A node or a call has undertaken to free it.
};

// These throw Failure.

void check_pool_properties(const cudaMemPoolProps& properties);

std::shared_ptr<Pooled> allocate_for_graph(Context& context, std::uint64_t bytes);

/// For a node that frees it.
std::shared_ptr<Pooled> graph_memory_at(Context& context, const void* pointer);

// What a stream or a graph does at once, and what it does in its turn.

void begin_use(Context& context, Pooled& memory, const Clock& after);
void end_use(Context& context, Pooled& memory, const Clock& after);
void allocate_in_turn(Context& context, const Pooled& memory, const Site& site, const Turn& turn);
void free_in_turn(Context& context, const Pooled& memory, const Site& site, const Turn& turn);

/// For `cudaFree`, which waits for no work on such memory. False for any other.
bool free_if_pooled(Context& context, const Allocation& allocation);

/// Frees the graphs' memory that is not in use and that no node names any more.
void collect_graph_memory(Context& context);

}  // namespace dim3viz::runtime
