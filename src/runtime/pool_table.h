#pragma once

// The pools that exist. They only keep accounts: no address is used twice.

#include "runtime/handles.h"
#include "runtime/order.h"
#include "runtime/pools.h"

namespace dim3viz::runtime {

struct PoolUsage {
  /// The driver sets memory aside in pieces of this size.
  static constexpr std::uint64_t piece = 32U << 20U;

  std::uint64_t used = 0, most_used = 0, reserved = 0, most_reserved = 0;

  /// Frees that may not have happened yet, with the work that comes before each.
  std::vector<std::pair<std::uint64_t, Clock>> frees;

  /// It can reuse only what is known to be free `after` this work.
  void take(std::uint64_t bytes, const Clock& after, const Order& order);
  void give_back(std::uint64_t bytes, const Clock& after);

  /// Gives up unused pieces, as long as it keeps this much.
  void trim(std::uint64_t kept);
};

struct Pool {
  PoolUsage usage;
  std::uint64_t most = UINT64_MAX, release_threshold = 0;
  std::map<cudaMemPoolAttr, int> policies;  ///< Each is on until it is set.
  bool destroyed = false;                   ///< Its allocations may outlast it.
};

struct PoolTable {
  cudaMemPool_t standard = fresh_handle<cudaMemPool_t>();
  cudaMemPool_t current = standard;
  std::map<cudaMemPool_t, Pool> pools{{standard, {}}};
  PoolUsage of_graphs;
  std::map<std::uint64_t, std::shared_ptr<Pooled>> memory;  ///< By address.

  /// Throws Failure.
  Pool& find(cudaMemPool_t handle);

  PoolUsage& usage_of(cudaMemPool_t pool) {
    return pool == nullptr ? of_graphs : pools[pool].usage;
  }

  /// What pools do whenever the host has waited.
  void release_spare();
};

}  // namespace dim3viz::runtime
