#include "sim/addressing.h"

#include "sim/stray_access.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {

namespace {

Window local_window(Warp& warp, unsigned lane, std::uint64_t address) {
  const address::Local named = address::Local::of(address);
  const std::vector<LocalObject>& objects = warp.block.program.locals;
  const std::uint64_t end = warp.frame.local_end;
  std::uint64_t size = named.object == 0 ? end : 0;
  if (named.object != 0 && named.object < objects.size()) size = objects[named.object].span.size;
  if (named.start + size > end) return {.space = Space::local};
  return {named.first(), size, warp.local[lane].data() + named.start, nowhere, Space::local};
}

/// Makes this request the step's habit. False if it is not a usual one.
bool learn_habit(Warp& warp, const Step& step, Mask lanes, unsigned size) {
  Habit& habit = warp.block.habits[step.target];
  Pattern& pattern = habit.pattern;
  Window& window = habit.window;
  Access& access = habit.access;
  const bool window_lasted = std::exchange(habit.lanes, 0) != 0;
  ++habit.version;
  const Row& bases = warp.in(step.base);
  const unsigned first = first_of(lanes);
  if (step.space != Space::shared) {
    // The low halves must differ from each other as the whole addresses do.
    const std::uint32_t low = bases.low[first], high = bases.high[first];
    std::uint32_t far = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      far |= ((bases.high[lane] ^ high) | (bases.low[lane] ^ low) >> 31U) & ones_if(lanes, lane);
    if (far != 0) return false;
  }
  const std::uint64_t address = generic_address(step.space, bases[first] + step.number);
  bool lasts = window_lasted && window.holds(address, 1);
  if (!lasts) {
    window = window_at(warp, first, address);
    if (window.peer != nowhere) return false;
    lasts =
        window.region != nowhere && warp.block.memory.regions()[window.region].role != Region::heap;
    access.kind = step.role == Step::load    ? Access::load
                  : step.role == Step::store ? Access::store
                                             : Access::atomic;
    access.generic = step.space == Space::generic;
    access.space = window.space;
    access.size = size;
    access.pattern = &pattern;
    access.regions.fill(window.region);
    habit.keeper = access.kind == Access::load ? Overwritten::Keeper() : keeper_of(warp, window);
  }
  pattern.learn(bases.low, lanes, size,
                access.kind != Access::atomic && window.space != Space::local);
  const std::uint64_t start = address - pattern.first, offset = start - window.start;
  if (offset >= window.size || window.size - offset < pattern.span || !pattern.aligned ||
      (start & (size - 1)) != 0 || !window.permits(access.kind))
    return false;
  access.lanes = lanes;
  access.lowest = static_cast<std::uint32_t>(offset);
  habit.last_start = static_cast<std::uint32_t>(window.size - pattern.span);
  if (lasts) habit.lanes = lanes;
  return true;
}

}  // namespace

Window window_at(Warp& warp, unsigned lane, std::uint64_t generic) {
  if (address::Local::holds(generic)) return local_window(warp, lane, generic);
  Block& block = warp.block;
  const std::uint64_t slot = generic >> address::slot_bits;
  const auto& regions = block.memory.regions();
  if (slot == address::shared_slot) {
    const std::uint64_t which =
        ((generic - address::shared_window) >> address::shared_slot_bits) - 1;
    const std::size_t count = block.program.shared_regions.size();
    const bool is_own = which < count;
    if (!is_own && (block.cluster.size == 1 || which >= count * (block.cluster.size + 1)))
      return {};
    const std::size_t own = is_own ? which : which % count;
    const unsigned rank = is_own ? block.cluster.rank : static_cast<unsigned>(which / count - 1);
    const unsigned index = block.program.shared_regions[own];
    return {address::shared_window + block.program.shared_starts[own] +
                ((which - own) << address::shared_slot_bits),
            regions[index].size,
            block.shared_of(rank) + regions[index].shared_offset,
            index,
            Space::shared,
            rank == block.cluster.rank ? nowhere : rank};
  }
  const auto found = block.memory.find(generic);
  if (!found) return {};
  const auto [index, start] = *found;
  // Threads and blocks have their own copies of those.
  if (regions[index].space == Space::shared || regions[index].space == Space::local) return {};
  return {start, regions[index].size, block.memory.bytes(index).data(), index,
          regions[index].space};
}

std::uint32_t in_block_of(const Warp& warp, std::uint32_t address, unsigned rank) {
  const Block& block = warp.block;
  const std::size_t count = block.program.shared_regions.size();
  const std::uint32_t slot = address >> address::shared_slot_bits;
  if (count == 0 || slot == 0) return address;
  if (count * (block.cluster.size + 2) > address::most_shared_regions)
    refuse(block.program, warp.line,
           "more shared variables than fit the addresses of so large a cluster");
  // A rank that the cluster lacks is a fault only once the address is used.
  const std::size_t blocks =
      rank == block.cluster.rank ? 0 : 1 + std::min(rank, block.cluster.size);
  const auto wanted = static_cast<std::uint32_t>((slot - 1) % count + count * blocks + 1);
  return address + ((wanted - slot) << address::shared_slot_bits);
}

Overwritten::Keeper keeper_of(Warp& warp, const Window& window) {
  Overwritten* pages = warp.block.memory.overwritten();
  if (pages == nullptr || window.space != Space::global) return {};
  return pages->keeper(window.region, {window.bytes, window.size});
}

void Located::keep_each_lane(unsigned size) const {
  for (const unsigned lane : Lanes{pattern().lanes})
    habit_.keeper.keep(lowest_ + pattern().offsets[lane], size);
}

bool (*const Located::best_learner)(Warp&, const Step&, Mask, unsigned) = vectorised<learn_habit>();

Request::Request(Warp& warp, const Step& step, Mask lanes, Access::Kind kind)
    : warp_(warp), lanes_(lanes) {
  access_.size = step.type.size * step.components;
  start_access(warp, step, kind, lanes, access_);
  locate(warp.in(step.base), step.number, step.space, access_.size);
}

Request::Request(Warp& warp, const Transfer& transfer, const Row& addresses, Mask lanes)
    : warp_(warp), lanes_(lanes) {
  access_.kind = transfer.kind;
  access_.route = transfer.route;
  access_.size = transfer.size;
  access_.order = transfer.order;
  locate(addresses, 0, transfer.space, transfer.alignment);
}

void Request::locate(const Row& bases, std::uint64_t displacement, Space space,
                     unsigned alignment) {
  Warp& warp = warp_;
  const unsigned size = access_.size;
  access_.generic = space == Space::generic;
  const auto address_of = [&](unsigned lane) {
    return generic_address(space, bases[lane] + displacement);
  };

  // Nearly always, one pass finds every lane in the first one's window.
  for (Mask rest = lanes_; rest != 0;) {
    const unsigned first = first_of(rest);
    const Window window = window_at(warp, first, address_of(first));
    const Overwritten::Keeper keeper =
        access_.kind == Access::load ? Overwritten::Keeper() : keeper_of(warp, window);
    Mask placed = 0;
    for (const unsigned lane : Lanes{window.permits(access_.kind) ? rest : 0}) {
      const std::uint64_t address = address_of(lane), offset = address - window.start;
      if (!window.holds(address, size) || (address & (alignment - 1)) != 0) continue;
      places_[lane] = window.space == Space::local
                          ? warp.local[lane].data() + address::Local::place_of(address)
                          : window.bytes + offset;
      access_.regions[lane] = window.region;
      access_.offsets[lane] = static_cast<std::uint32_t>(offset);
      placed |= bit(lane);
      if (keeper) keeper.keep(offset, size);
    }
    if (window.space == Space::global) global_ |= placed;
    if (window.space == Space::shared) (window.peer == nowhere ? shared_ : in_peers_) |= placed;
    if (window.peer != nowhere && placed != 0) {
      for (const unsigned lane : Lanes{placed})
        ranks_[lane] = static_cast<std::uint8_t>(window.peer);
      warp.block.check_presence(warp, first_of(placed), window.peer, window.region);
    }
    if (window.space == Space::constant) constant_ |= placed;
    if (!has(placed, first)) {
      lanes_ &= ~bit(first);
      report_stray(warp, first, access_, address_of(first), window, alignment);
    }
    rest &= ~(placed | bit(first));
  }
}

void Request::finish(Mask changed) {
  access_.warp = warp_.index;
  access_.line = warp_.line;
  access_.changed = changed;
  for (const auto& [space, lanes] : {std::pair{Space::constant, constant_},
                                     {Space::global, global_},
                                     {Space::shared, shared_}}) {
    access_.space = space;
    access_.lanes = lanes;
    if (lanes != 0) announce(warp_, access_);
  }
  if ((changed & in_peers_) != 0) warp_.polling.progressed();
  for (Mask rest = in_peers_; rest != 0; rest &= ~access_.lanes) {
    const unsigned rank = ranks_[first_of(rest)];
    access_.lanes = 0;
    for (const unsigned lane : Lanes{rest}) access_.lanes |= ranks_[lane] == rank ? bit(lane) : 0;
    for (Observer* observer : warp_.block.observers) observer->accessed_peer(access_, rank);
  }
  access_.space = global_ != 0 ? Space::global : Space::shared;
  access_.lanes = global_ | shared_ | in_peers_;
}

}  // namespace dim3viz::sim
