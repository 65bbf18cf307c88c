#include "sim/stray_access.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"

namespace dim3viz::sim {
namespace {

struct Explanation {
  std::string what, fix;
};

/// An array, whether it is a region or a local variable.
struct Array {
  std::string name;
  std::uint64_t size = 0;
  Shape shape;
};

Explanation explain_nowhere(std::uint64_t address, const Window& window) {
  if (window.space == Space::local)
    return {"outside its own local arrays.", "Keep the index within the array's size."};
  if (address < address::middle(0) || address > 0 - address::middle(0))
    return {"through a null pointer.",
            "Check that the pointer has been set. Pointers inside buffers and variables start "
            "null, and malloc returns null when its heap is used up."};
  if (address >> address::slot_bits == address::shared_slot) {
    return {"shared memory that belongs to no variable of its block or its cluster.",
            "Check how the address is worked out, and that a block's rank is below the size of its "
            "cluster."};
  }
  return {fmt::format("address {:#x}, which is in no buffer.", address),
          "Check how the pointer is worked out."};
}

/// No guard was forgotten if the index is this far out.
std::optional<std::string> overflow_advice(std::int64_t index) {
  constexpr std::int64_t wrap = std::int64_t{1} << 32U, near = 1 << 24;
  if (index > wrap - near && index < wrap) {
    return fmt::format(
        "That is {} as an unsigned number, and threadIdx and blockIdx are unsigned. Add a guard "
        "for the threads at the edge, before you subtract.",
        index - wrap);
  }
  if (index > -near || index < -wrap / 2) return std::nullopt;
  return "The index looks like an int that overflowed, since an int ends at 2,147,483,647. Work it "
         "out as a size_t, from the first factor on.";
}

Explanation explain_bounds(const Array& array, std::int64_t offset, unsigned size) {
  const std::uint64_t element = array.shape.element_size;
  const std::int64_t index = element_at(element, offset);
  const std::string named = element_name(array.name, array.shape, index);
  if (offset >= 0 && static_cast<std::uint64_t>(offset) < array.size) {
    return {fmt::format("{} bytes at {}, but {} ends after {} of them.", size, named, array.name,
                        array.size - offset),
            fmt::format("A {}-byte access cannot take part of the data. Handle the last elements "
                        "one at a time, or pad the array to a multiple of {} bytes.",
                        size, size)};
  }
  const std::string what =
      fmt::format("{}, but {} has {}.", named, array.name,
                  array.shape.extents.size() > 1
                      ? fmt::format("{} elements", fmt::join(array.shape.extents, " × "))
                      : counted(array.size / element, "element"));
  if (const auto advice = overflow_advice(index)) return {what, *advice};
  if (index < 0) return {what, "The index is negative. Add a guard for the threads at the edge."};
  if (size >= 8 && size > element) {
    return {what, fmt::format("Each {}-byte access takes {} elements. Divide the count by that in "
                              "the guard.",
                              size, size / element)};
  }
  return {what,
          "Guard the access so that the index stays below the size, or make the array larger."};
}

Explanation explain_region(const Memory& memory, const Region& region, std::int64_t offset,
                           unsigned size) {
  if (region.role == Region::freed) {
    return {region.name == heap_name ? "memory that has been freed."
                                     : region.name + ", which has been freed.",
            "Free it after its last use."};
  }
  Explanation why =
      explain_bounds({region.name, region.size, shape_of(memory, region, size)}, offset, size);
  if (region.role == Region::dynamic_shared && offset >= 0) {
    why.fix = fmt::format(
        "The launch gives {} of dynamic shared memory: raise it (the third value in <<<>>>, or "
        "--shared).",
        counted(region.size, "byte"));
  }
  return why;
}

Explanation explain_local(const LocalObject& object, std::int64_t offset, unsigned size) {
  if (!object.name.empty())
    return explain_bounds({object.name, object.span.size, object.shape}, offset, size);
  return {fmt::format("byte {} of one of its own local arrays, which has {}.", offset,
                      counted(object.span.size, "byte")),
          "Keep the index within the array's size."};
}

}  // namespace

void report_stray(Warp& warp, unsigned lane, const Access& access, std::uint64_t address,
                  const Window& window, unsigned alignment) {
  Block& block = warp.block;
  const unsigned size = access.size;
  const auto offset = static_cast<std::int64_t>(address - window.start);
  const bool inside = window.holds(address, size),
             misaligned = window.holds(address, 1) && window.permits(access.kind) &&
                          (inside || address % alignment != 0);
  const Region* region =
      window.region == nowhere ? nullptr : &block.memory.regions()[window.region];
  // Each allocation is a region of its own, but a line that overruns them all has one fault.
  const bool on_heap = region != nullptr && region->name == heap_name;
  const bool loads = access.kind == Access::load;
  const FaultLog::Key key{misaligned ? Code::misaligned : Code::out_of_bounds, warp.line,
                          (on_heap ? nowhere : window.region) | std::uint64_t{loads} << 40U};

  Fault& fault = block.faults.add(key, [&] {
    const std::string name = region != nullptr ? region->name : "its local memory";
    Explanation why;
    if (misaligned) {
      why = {fmt::format("{} bytes at byte {} of {}.", size, offset, name),
             fmt::format("An access of {0} bytes must start at a multiple of {0}.", alignment)};
    } else if (inside) {
      why = {name + ", which is constant.", "Only the host can set it."};
    } else if (region != nullptr) {
      why = explain_region(block.memory, *region, offset, size);
    } else if (window.space == Space::local && window.size != 0 &&
               address::Local::of(address).object != 0) {
      why = explain_local(block.program.locals[address::Local::of(address).object], offset, size);
    } else {
      why = explain_nowhere(address, window);
    }
    Fault result = block.fault(Severity::error, warp.site(lane),
                               (loads ? "reads " : "writes ") + why.what, why.fix);
    result.address = address;
    if (region != nullptr) {
      result.region = window.region;
      result.index = element_at(*region, offset, size);
    }
    return result;
  });
  if (!inside && offset >= 0) fault.reach = std::max(fault.reach, address - window.start + size);
  if (offset < 0) fault.lead = std::max(fault.lead, window.start - address);
}

}  // namespace dim3viz::sim
