#pragma once

// What streams and graphs hold until its turn comes.

#include <variant>

#include "recording/command.h"
#include "runtime/call.h"

namespace dim3viz::runtime {

struct KernelCode;

struct KernelWork {
  KernelCode* kernel = nullptr;
  Launch launch;
  std::vector<std::byte> parameters;
  bool cooperative = false;
};

/// Where a box of bytes starts, and the distances from one row and one slice to the next.
struct Rows {
  std::uint64_t address = 0, pitch = 0, slice_pitch = 0;
};

struct CopyWork {
  Rows to, from;
  Size3 extent{1};  ///< Bytes in a row, rows, and slices.
};

struct FillWork {
  Rows to;
  Size3 extent{1};  ///< Likewise.
  std::uint32_t value = 0;
  unsigned value_size = 1;  ///< 1, 2 or 4 bytes.
};

struct Work {
  Site site;
  std::variant<KernelWork, CopyWork, FillWork> job;
};

/// A set of work that holds, with each piece, all that comes before it.
class Clock {
 public:
  /// A *lane* is a sequence whose pieces are all ordered, such as a stream. Numbers rise along it.
  void add(unsigned lane, std::uint64_t number) { last_[lane] = std::max(last_[lane], number); }
  void add(const Clock& other) {
    for (const auto& [lane, number] : other.last_) add(lane, number);
  }
  bool has(unsigned lane, std::uint64_t number) const {
    const auto found = last_.find(lane);
    return found != last_.end() && found->second >= number;
  }
  const std::map<unsigned, std::uint64_t>& lanes() const { return last_; }

 private:
  std::map<unsigned, std::uint64_t> last_;
};

/// A piece of work's place in the order that the API promises.
struct Turn {
  unsigned lane = 0;
  std::uint64_t number = 0;
  Clock after;          ///< It may leave out what the host has waited for.
  unsigned stream = 0;  ///< As `recorded::Event::stream`.
  bool in_graph = false;
  timed::Ticket ticket = 0;  ///< If it takes time.
};

/// What a launch's attributes say, as far as that changes what it does.
struct LaunchTraits {
  bool cooperative = false;
  Dim3 cluster{1};

  /// The other attributes only change when and where blocks run.
  void add(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
    if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
    const Dim3 shape(value.clusterDim.x, value.clusterDim.y, value.clusterDim.z);
    if (id == cudaLaunchAttributeClusterDimension) cluster = shape == Dim3(0) ? Dim3(1) : shape;
  }
};

LaunchTraits traits_of(const cudaLaunchConfig_t& configuration);

// These check a call's arguments as the real runtime does, and throw Failure.

/// `function` is what host code calls the kernel, or its `cudaKernel_t`.
KernelWork make_launch(Context& context, const void* function, dim3 grid, dim3 block,
                       void** arguments, std::size_t shared, LaunchTraits traits = {});
CopyWork make_copy(Context& context, Rows to, Rows from, Size3 extent, cudaMemcpyKind kind);
CopyWork make_copy(Context& context, void* to, const void* from, std::size_t bytes,
                   cudaMemcpyKind kind);
FillWork make_fill(Context& context, Rows to, Size3 extent, std::uint32_t value,
                   unsigned value_size = 1);

/// Where `bytes` bytes lie in a `__device__` or `__constant__` variable.
void* symbol_address(Context& context, const void* symbol, std::size_t offset, std::size_t bytes);

/// Does the work now, checks it and records it. A kernel's fault is not thrown: as on a GPU, a
/// later call returns it.
void perform(Context& context, const Work& work, const Turn& turn);

/// Makes a copy in a stream, and waits if the real runtime would. `waits` is false for a call whose
/// name ends in `Async`.
void issue(Context& context, const CopyWork& copy, cudaStream_t stream, bool waits);

}  // namespace dim3viz::runtime
