#include "sim/addressing.h"

#include <fmt/format.h>

#include "base/numbers.h"

namespace dim3viz::sim {
namespace {

struct Explanation {
  std::string what, fix;
};

Explanation explain_stray(std::uint64_t address, const Window& window) {
  if (window.space == Space::local)
    return {"outside its own local arrays.", "Keep the index within the array's size."};
  if (address < address::middle(0) || address > 0 - address::middle(0))
    return {"through a null pointer.",
            "Pointers inside buffers and variables start null, and malloc returns null when its 8 "
            "MiB are used up."};
  return {fmt::format("address {:#x}, which is in no buffer.", address),
          "Check how the pointer is worked out."};
}

Explanation explain_bounds(const Region& region, std::int64_t index, unsigned size) {
  if (region.role == Region::freed)
    return {"memory that has been freed.", "Free it after its last use."};
  const std::uint64_t count = region.size / (region.element_size != 0 ? region.element_size : size);
  const std::string what = fmt::format("{}[{}], but {} has {}.", region.name, index, region.name,
                                       counted(count, "element"));
  if (index < 0) return {what, "The index is negative. Add a guard for the threads at the edge."};
  if (region.role == Region::dynamic_shared) {
    return {what, fmt::format("The launch gives {} of dynamic shared memory: raise it (--shared).",
                              counted(region.size, "byte"))};
  }
  return {what,
          "Guard the access so that the index stays below the size, or make the array larger."};
}

bool permits(const Window& window, Access::Kind kind) {
  return kind == Access::load ||
         (window.space != Space::constant && window.space != Space::parameter);
}

}  // namespace

Window window_at(Warp& warp, unsigned lane, std::uint64_t generic_address) {
  Block& block = warp.block;
  const std::uint64_t slot = generic_address >> address::slot_bits;
  if (slot == address::local_slot)
    return {address::middle(slot), warp.frame.local_end, warp.local[lane].data(), nowhere,
            Space::local};
  const auto& regions = block.memory.regions();
  if (slot == address::shared_slot) {
    const std::uint64_t which =
        ((generic_address - address::shared_window) >> address::shared_slot_bits) - 1;
    if (which >= block.program.shared_regions.size()) return {};
    const unsigned index = block.program.shared_regions[which];
    return {address::shared_window + address::of_shared(which), regions[index].size,
            block.shared.data() + regions[index].shared_offset, index, Space::shared};
  }
  if (slot - address::first_region_slot >= regions.size()) return {};
  const auto index = static_cast<unsigned>(slot - address::first_region_slot);
  if (regions[index].space == Space::shared) return {};
  return {address::middle(slot), regions[index].size, block.memory.bytes(index).data(), index,
          regions[index].space};
}

Request::Request(Warp& warp, const Step& step, Mask lanes, Access::Kind kind)
    : warp_(warp), lanes_(lanes) {
  access_.kind = kind;
  access_.order = step.order;
  access_.size = step.type.size * step.components;
  const Row& bases = warp.in(step.base);
  locate(bases, step.number, step.space, access_.size);
  if (kind == Access::atomic || (kind == Access::load && step.order != Access::plain))
    warp.polling.polled(warp.line, bases[first_of(lanes)] + step.number);
}

Request::Request(Warp& warp, const Transfer& transfer, const Row& addresses, Mask lanes)
    : warp_(warp), lanes_(lanes) {
  access_.kind = transfer.kind;
  access_.route = transfer.route;
  access_.size = transfer.size;
  locate(addresses, 0, transfer.space, transfer.alignment);
}

void Request::locate(const Row& bases, std::uint64_t displacement, Space space,
                     unsigned alignment) {
  Warp& warp = warp_;
  const unsigned size = access_.size;
  access_.generic = space == Space::generic;
  const bool is_shared = space == Space::shared;
  const std::uint64_t keep = is_shared ? 0xffffffff : ~std::uint64_t{0},
                      add = is_shared ? address::shared_window : 0;
  const auto address_of = [&](unsigned lane) {
    return ((bases[lane] + displacement) & keep) + add;
  };

  // Nearly always, one pass finds every lane in the first one's window.
  for (Mask rest = lanes_; rest != 0;) {
    const unsigned first = first_of(rest);
    const Window window = window_at(warp, first, address_of(first));
    Mask placed = 0;
    for (const unsigned lane : Lanes{permits(window, access_.kind) ? rest : 0}) {
      const std::uint64_t address = address_of(lane), offset = address - window.start;
      if (!window.holds(address, size) || (address & (alignment - 1)) != 0) continue;
      places_[lane] =
          (window.space == Space::local ? warp.local[lane].data() : window.bytes) + offset;
      access_.regions[lane] = window.region;
      access_.offsets[lane] = static_cast<std::uint32_t>(offset);
      placed |= bit(lane);
    }
    if (window.space == Space::global) global_ |= placed;
    if (window.space == Space::shared) shared_ |= placed;
    if (window.space == Space::constant) constant_ |= placed;
    if (!has(placed, first)) report(first, address_of(first), window, alignment);
    rest &= ~(placed | bit(first));
  }
}

void Request::finish(Mask changed) {
  if ((changed & (global_ | shared_)) != 0) warp_.polling.progressed();
  access_.warp = warp_.index;
  access_.line = warp_.line;
  access_.changed = changed;
  for (const auto& [space, lanes] : {std::pair{Space::constant, constant_},
                                     {Space::global, global_},
                                     {Space::shared, shared_}}) {
    access_.space = space;
    access_.lanes = lanes;
    if (lanes == 0) continue;
    for (Observer* observer : warp_.block.observers) observer->accessed(access_);
  }
}

void Request::report(unsigned lane, std::uint64_t address, const Window& window,
                     unsigned alignment) {
  lanes_ &= ~bit(lane);
  Block& block = warp_.block;
  const unsigned size = access_.size;
  const auto offset = static_cast<std::int64_t>(address - window.start);
  const bool inside = window.holds(address, size),
             misaligned = inside && permits(window, access_.kind);
  const Region* region =
      window.region == nowhere ? nullptr : &block.memory.regions()[window.region];
  // Each allocation is a region of its own, but a line that overruns them all has one fault.
  const bool on_heap =
      region != nullptr && (region->role == Region::heap || region->role == Region::freed);
  const FaultLog::Key key{misaligned ? Code::misaligned : Code::out_of_bounds, warp_.line,
                          on_heap ? nowhere : window.region};

  Fault& fault = block.faults.add(key, [&] {
    const std::int64_t index = region != nullptr ? element_at(*region, offset, size) : 0;
    const std::string name = region != nullptr ? region->name : "its local memory";
    Explanation why;
    if (misaligned) {
      why = {fmt::format("{} bytes at byte {} of {}.", size, offset, name),
             fmt::format("An access of {0} bytes must start at a multiple of {0}.", alignment)};
    } else if (inside) {
      why = {name + ", which is constant.", "Only the host can set it."};
    } else {
      why =
          region != nullptr ? explain_bounds(*region, index, size) : explain_stray(address, window);
    }
    Fault result =
        block.fault(Severity::error, warp_.site(lane),
                    (access_.kind == Access::load ? "reads " : "writes ") + why.what, why.fix);
    if (region != nullptr) result.region = window.region;
    result.index = index;
    return result;
  });
  if (!inside && offset >= 0) fault.reach = std::max(fault.reach, address - window.start + size);
  if (offset < 0) fault.lead = std::max(fault.lead, window.start - address);
}

}  // namespace dim3viz::sim
