#pragma once

// The memory that the program knows by name, and what the checks remember of each piece.

#include "runtime/call.h"
#include "sim/memory.h"
#include "trace/byte_set.h"

namespace dim3viz::runtime {

struct Allocation {
  recorded::Buffer buffer;
  unsigned number = 0;  ///< Of that in the recording.
  unsigned region = 0;
  std::uint64_t address = 0;
  Site made;
  std::optional<unsigned> event;  ///< That made it.
  std::optional<Site> freed;
  /// A graph's memory keeps its address. This is the node that freed it, or that will allocate it.
  std::optional<Site> resting;
  std::optional<recorded::Place> last_launch;  ///< That wrote to it.
  bool is_variable = false;
  bool was_copied_to = false;  ///< By a copy or a memset.
  unsigned flags = 0;          ///< As the call gave them.
  bool registered = false;     ///< By `cudaHostRegister`.
  bool may_leak = true;        ///< False if the program need not free it.
  std::optional<ByteSet> set;  ///< The bytes that something has set, if not all are known to be.

  bool host_can_use() const {
    return buffer.kind == recorded::Buffer::pinned || buffer.kind == recorded::Buffer::managed;
  }
};

class Allocations {
 public:
  explicit Allocations(Context& context) : context_(context) {}

  /// Allocates and records it. Without a name, it is called after the first argument of the call
  /// that is being answered. Throws Failure if the GPU has no room, and Lacking if we have none.
  Allocation& add(recorded::Buffer buffer);

  /// Makes the host's own bytes an allocation.
  Allocation& add_registered(std::span<std::byte> bytes);

  /// Gives a `__managed__` variable the address by which the host uses it.
  void* share_variable(unsigned region);

  /// Frees and records it. It stays known for a while, so that a late use can be explained.
  void remove(Allocation& allocation);

  /// The one that an address was meant for, even if it lies outside it or that has been freed. Null
  /// for pageable memory.
  Allocation* find(std::uint64_t address);

  /// Null for memory that only kernels know, such as their heap.
  Allocation* of_region(unsigned region);

  /// Likewise, but it never adds a variable, so any thread may call it during a launch.
  const Allocation* known(unsigned region) const;

  /// The one that starts at this address and is in use. Throws Failure, with the advice for a call
  /// that frees it.
  Allocation& to_free(const void* pointer);

  /// Notes the type that a kernel or a copy has shown it to have, unless it has one.
  void learn_type(Allocation& allocation, const ptx::Element& element);

  /// For an event that touches these bytes.
  recorded::Part part(const Allocation& allocation, std::uint64_t start, std::uint64_t end,
                      std::uint64_t bytes) const;

  /// Likewise for pageable memory, which is called `name` unless it is known already.
  recorded::Part pageable_part(std::span<const std::byte> range, std::uint64_t bytes,
                               const std::string& name, const ptx::Element& element);

  /// Those in use, by region.
  std::vector<Allocation*> in_use();

  /// Of the GPU's memory.
  std::uint64_t bytes_in_use() const { return device_bytes_; }

 private:
  struct Pageable {
    recorded::Buffer buffer;
    unsigned number = 0;
  };

  Allocation& enter(unsigned region, recorded::Buffer buffer, Site made);
  Allocation& add_region(recorded::Buffer buffer);
  std::optional<unsigned> record(recorded::Event::Kind kind, const Allocation& allocation);
  void map_to_host(Allocation& allocation);

  Context& context_;
  std::map<unsigned, Allocation> by_region_;
  std::map<std::uint64_t, Pageable> pageable_;  ///< By address.
  std::map<std::string, unsigned> namesakes_;   ///< The second of a name is `name#2`.
  unsigned buffers_ = 0, mappings_ = 0;
  std::uint64_t device_bytes_ = 0;
};

/// The places where it was allocated and, if so, freed.
std::vector<Finding::Related> history_of(const Allocation& allocation);

/// "d_in[25]", or "byte 100 of d_in" while its type is not known.
std::string name_of_byte(const Allocation& allocation, std::uint64_t offset);

}  // namespace dim3viz::runtime
