#pragma once

// What the interpreter tells of a run, in the order that it happens. A line is an index into
// `Program::lines`.

#include "sim/lanes.h"
#include "sim/memory.h"
#include "sim/pattern.h"

namespace dim3viz::sim {

class Block;
struct Exchange;
struct Step;
struct Warp;

/// One warp's request to global, shared or constant memory, without the lanes that faulted.
struct Access {
  enum Kind : std::uint8_t { load, store, atomic };
  enum Order : std::uint8_t {
    plain,
    is_volatile,
    strong,  ///< Atomics, `.relaxed` and the like, which cannot race with each other.
    swap     ///< `atomicCAS`, which is strong too.
  };

  enum Route : std::uint8_t {
    direct,
    turned_matrix,  ///< As `matrix`, with `.trans`.
    matrix,         ///< `ldmatrix` or `stmatrix`, where each lane gives the address of a row.
    texture,        ///< Of a texture or a surface. A filtered fetch makes one for each texel.
    copy,           ///< Asynchronous: a global load, and straight after it the shared store.
    bulk_copy       ///< Likewise, but by the copy engine or `wgmma`, and told 16 bytes at a time.
  };

  Kind kind = load;
  Route route = direct;
  Order order = plain;
  Space space = Space::global;
  bool generic = false;      ///< The instruction does not name the space.
  bool block_scope = false;  ///< It is strong only within its block, as `atomicAdd_block` is.
  /// It may be part of a handshake. For a load or an atomic, the thread heeds what it reads; for a
  /// volatile store, the value is not worked out from volatile loads.
  bool as_flag = false;
  unsigned size = 0;  ///< Bytes for each lane.
  unsigned warp = 0, line = 0;
  Mask lanes = 0;
  Mask changed = 0;  ///< The lanes that left memory different.
  /// If there is one, all lanes are in one region. It lasts only while the observer is called.
  const Pattern* pattern = nullptr;
  std::uint32_t lowest = 0;  ///< Of `offsets`, if there is a pattern.
  Words regions, offsets;

  bool moves_matrices() const { return route == matrix || route == turned_matrix; }

  /// As `offsets`, but also for an observer that `reads_patterns`.
  std::uint32_t offset(unsigned lane) const {
    return pattern != nullptr ? lowest + pattern->offsets[lane] : offsets[lane];
  }
};

constexpr std::string_view name_of(Access::Kind kind) {
  return std::array{"load", "store", "atomic"}[kind];
}

struct Synchronisation {
  enum Kind : std::uint8_t {
    barrier,    ///< The whole block has arrived.
    warp_sync,  ///< These lanes have.
    fence
  };

  Kind kind = barrier;
  unsigned warp = 0, line = 0;
  Mask lanes = all_lanes;
  bool whole_grid = false;   ///< The barrier at which a block leaves `grid.sync()`.
  bool block_scope = false;  ///< The fence is `__threadfence_block()`.
};

/// Something that orders accesses without holding threads together.
struct Signal {
  enum Kind : std::uint8_t {
    launch,       ///< This lane has launched a grid.
    pause,        ///< The block's turn ends, since it waits for other blocks.
    end,          ///< A block of a cluster has ended.
    proxy_fence,  ///< Asynchronous reads now see what was written to shared memory.
    release,      ///< A region of the heap has been freed.
    arrive,       ///< These lanes have arrived at an `mbarrier`,
    complete,     ///< whose phase is then over,
    wait          ///< which these lanes have seen.
  };

  Kind kind = launch;
  unsigned warp = 0;
  Mask lanes = 0;
  std::uint32_t object = 0;  ///< The region, or a `barrier_object`.
};

/// Tells the barriers of a cluster apart, by their address or number and their block's rank.
constexpr std::uint32_t barrier_object(std::uint32_t barrier, unsigned rank) {
  return barrier | rank << 19U;
}

/// Instructions that these lanes have just run together, all from one line.
struct Stretch {
  unsigned warp = 0, line = 0;
  Mask lanes = 0;
  std::uint64_t instructions = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  /// What follows happens in this block, which has just started or is taking its turn again.
  virtual void entered(const Block& /*block*/) {}
  virtual void block_started(Dim3 /*block*/) {}

  virtual void accessed(const Access& /*access*/) {}
  virtual void synchronised(const Synchronisation& /*event*/) {}
  virtual void signalled(const Signal& /*signal*/) {}

  /// An asynchronous store is over: its own lanes have waited for it, or someone at its barrier.
  virtual void landed(const Access& /*store*/, bool /*at_barrier*/) {}

  /// An asynchronous read has been waited for, and so may have lasted until now.
  virtual void read_until_now(const Access& /*load*/) {}

  /// In place of `accessed`, for the shared memory of another block of the cluster.
  virtual void accessed_peer(const Access& /*access*/, unsigned /*rank*/) {}

  /// Whether it can do without `Access::offsets` in that block, where there is a pattern.
  virtual bool reads_patterns() const { return false; }

  /// Whether it is told of stretches in the block that it has just entered, which is slow.
  virtual bool follows_lines() const { return false; }
  virtual void executed(const Stretch& /*stretch*/) {}

  /// Whether it is told the rest, which is slower still.
  virtual bool follows_steps() const { return false; }
  /// Before these lanes take a step.
  virtual void stepping(const Warp& /*warp*/, const Step& /*step*/, Mask /*lanes*/) {}
  /// Bytes of local memory, for a call or a return.
  virtual void copied(unsigned /*warp*/, unsigned /*lane*/, unsigned /*from*/, unsigned /*to*/,
                      unsigned /*size*/) {}
  /// While the lanes that take part still wait in `Paths::at_collective`.
  virtual void exchanging(const Warp& /*warp*/, const Step& /*kind*/,
                          const Exchange& /*exchange*/) {}
};

}  // namespace dim3viz::sim
