#pragma once

// Every buffer and variable is a region with a wide empty margin in the address space, so an
// address tells which one it was meant for even when it is far out of bounds.

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ptx/type.h"
#include "sim/image.h"
#include "sim/overwritten.h"

namespace dim3viz::sim {

using ptx::Space;

/// An array as it is declared.
struct Shape {
  std::uint64_t element_size = 0;
  std::vector<std::uint64_t> extents;  ///< {16, 17} for `[16][17]`.
};

struct Region {
  enum Role : std::uint8_t { variable, buffer, heap, freed, dynamic_shared, reserved_shared };

  std::string name;
  Space space = Space::global;
  Role role = variable;
  std::uint64_t size = 0;
  std::uint64_t element_size = 0;   ///< 0 if only the accesses tell.
  std::uint64_t shared_offset = 0;  ///< Where it lies in a block's shared memory.
  /// If the host can use it too: its address, and how far on either side nothing else lies.
  std::uint64_t host_address = 0, margin = 0;
};

/// Memory of the driver's or the runtime's. It is in no space, so observers see no access to it.
inline Region system_region(std::uint64_t size) {
  return {.name = "the runtime's memory", .space = Space::generic, .size = size};
}

/// What every allocation by a kernel is called.
inline constexpr std::string_view heap_name = "malloc'd";

/// That is also the limit for all the buffers of a device together.
inline constexpr std::uint64_t largest_region = std::uint64_t{1} << 32U;

/// Generic addresses are cut into slots, and the 32-bit addresses of shared memory likewise. The
/// regions' slots lie above all that a host process has, so neither's pointers can be mistaken.
namespace address {

inline constexpr unsigned slot_bits = 40, shared_slot_bits = 24;
enum Slot : std::uint16_t { null_slot, shared_slot, function_slot, first_region_slot = 256 };

inline constexpr std::uint64_t shared_window = std::uint64_t{shared_slot} << slot_bits;
inline constexpr std::size_t most_regions = (1U << (62 - slot_bits)) - first_region_slot;
inline constexpr std::size_t most_shared_regions = (1U << (32 - shared_slot_bits)) - 1;

constexpr std::uint64_t middle(std::uint64_t slot, unsigned bits = slot_bits) {
  return (2 * slot + 1) << (bits - 1);
}
constexpr std::uint64_t of_region(std::uint64_t index) { return middle(first_region_slot + index); }
constexpr std::uint64_t of_function(std::uint64_t index) { return middle(function_slot) + index; }
constexpr std::uint64_t of_shared(std::uint64_t index) {
  return middle(index + 1, shared_slot_bits);
}

/// On a GPU, a block's own shared memory starts after so many bytes of the system's.
inline constexpr unsigned first_shared_place = 1024;

/// An address in local memory names its variable too, so that an overrun into the next one shows.
/// From the top it has 01, the variable's start, its number in `Program::locals`, and a distance
/// from the middle of the last 22 bits. Its low 8 bits are those of its true place.
struct Local {
  unsigned start = 0, object = 0;

  static constexpr unsigned most_objects = 1U << 20U;

  static constexpr bool holds(std::uint64_t address) { return address >> 62U == 1; }
  static constexpr Local of(std::uint64_t address) {
    return {static_cast<unsigned>(address >> 42U) % most_objects,
            static_cast<unsigned>(address >> 22U) % most_objects};
  }
  /// Where in its thread's local memory an address points.
  static constexpr std::uint64_t place_of(std::uint64_t address) {
    return address - of(address).first() + of(address).start;
  }

  /// The address of the variable's first byte.
  constexpr std::uint64_t first() const {
    return std::uint64_t{1} << 62U | std::uint64_t{start} << 42U | std::uint64_t{object} << 22U |
           1U << 21U | start % 256;
  }
};

}  // namespace address

/// The regions of a device and their contents. Shared regions have theirs in each block.
class Memory {
 public:
  /// Filled with zeros, which take no room until they are touched. Returns its index.
  unsigned add(Region region);

  /// As `add`, but it may take the slot of a region that was removed long ago.
  unsigned add_or_reuse(Region region);

  /// Frees a region. It keeps its name and its address, so that a late use is caught.
  void remove(unsigned region);

  /// Gives a region an address of the host's too. If `bytes` is not null, they become its contents
  /// and stay the caller's.
  void map(unsigned region, std::uint64_t host_address, std::uint64_t margin, std::byte* bytes);

  /// Takes that address away again.
  void unmap(unsigned region);

  const std::vector<Region>& regions() const { return regions_; }
  std::span<std::byte> bytes(unsigned region) const {
    return {contents_[region].get(), regions_[region].size};
  }

  /// A region, and the address that its first byte has there.
  struct Found {
    unsigned region = 0;
    std::uint64_t start = 0;
  };

  /// The region that an address was meant for, even if it lies outside it.
  std::optional<Found> find(std::uint64_t generic) const {
    const std::uint64_t index = (generic >> address::slot_bits) - address::first_region_slot;
    if (index >= regions_.size()) return find_mapped(generic);
    return Found{static_cast<unsigned>(index), address::of_region(index)};
  }

  /// From now on it keeps what launches overwrite, allocate and free, and forgets what it had kept.
  void set_checkpoint();

  /// Undoes all that launches have done since the checkpoint.
  void roll_back();

  /// Null without a checkpoint. Whoever writes to global memory for a kernel tells it first.
  Overwritten* overwritten() const { return checkpoint_ ? &checkpoint_->pages : nullptr; }

  /// How many regions there were at the checkpoint, and one of them as it was then.
  std::size_t regions_before() const { return checkpoint_->regions; }
  const Region& region_before(unsigned region) const;

  /// One page of that region, as it was then. Pages have `Overwritten::page_size` bytes.
  std::span<const std::byte> page_before(unsigned region, std::size_t page) const;

  /// Pages of zeros take no room in the copy either.
  Memory copy() const;

  /// Changes what faults call a region, and the size of the elements that they count.
  void rename(unsigned region, std::string name, std::uint64_t element_size);

  /// The device's `malloc`: 0 once its heap is used up.
  std::uint64_t allocate(std::uint64_t size);

  /// The device's `free`. Gives the region, if `allocate` gave this address and it is still in use.
  std::optional<unsigned> release(std::uint64_t address);

  /// The heap starts with 8 MiB.
  std::uint64_t heap_size() const { return heap_.size; }
  void set_heap_size(std::uint64_t bytes) { heap_.size = bytes; }

  /// Gives each of `shared_regions` its size and place in `layout`, and other shared regions none.
  void lay_out_shared(const std::vector<unsigned>& shared_regions,
                      const std::vector<Region>& layout);

  /// Resizes the one among `shared_regions` that the launch gives its size.
  void set_dynamic_shared(const std::vector<unsigned>& shared_regions, unsigned size);

  std::map<std::uint64_t, Image> images;  ///< By handle.
  std::map<std::string, Shape> shapes;  ///< By a region's name, for faults to index it as declared.

 private:
  using Contents = std::unique_ptr<std::byte, void (*)(void*)>;

  struct Heap {
    std::uint64_t size = 8U << 20U, used = 0;
    std::list<unsigned> freed;  ///< Its regions, oldest first.
  };

  struct Checkpoint {
    Overwritten pages;
    std::size_t regions = 0;
    std::optional<Heap> heap;  ///< Once that has changed.
    std::map<unsigned, std::pair<Region, Contents>> replaced;
  };

  std::optional<Found> find_mapped(std::uint64_t generic) const;
  void replace(unsigned index, Region region);
  Heap& changed_heap();

  std::vector<Region> regions_;
  std::vector<Contents> contents_;
  std::map<std::uint64_t, unsigned> mapped_;  ///< By where their margins start.
  Heap heap_;
  std::list<unsigned> removed_;  ///< Oldest first.
  std::unique_ptr<Checkpoint> checkpoint_;
};

}  // namespace dim3viz::sim
