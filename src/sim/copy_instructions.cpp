// Asynchronous copies from global to shared memory.

#include <cstring>

#include "sim/addressing.h"
#include "sim/mbarriers.h"
#include "sim/readings.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

constexpr unsigned widest = 16;

struct Piece {
  unsigned size, source_size;  ///< The rest is filled with zeros.
};

/// Returns the store, as observers have seen it.
Access move(Warp& warp, const Piece& piece, const Row& to, const Row& from, Mask lanes) {
  std::array<std::array<std::byte, widest>, warp_size> bytes{};
  Request load(warp, {Access::load, Access::copy, Space::global, piece.source_size, piece.size},
               from, piece.source_size == 0 ? 0 : lanes);
  for (const unsigned lane : Lanes{load.lanes()})
    std::memcpy(bytes[lane].data(), load[lane], piece.source_size);
  Request store(warp, {Access::store, Access::copy, Space::shared, piece.size}, to, lanes);
  Mask changed = 0;
  for (const unsigned lane : Lanes{store.lanes()})
    changed |= overwrite(store[lane], bytes[lane].data(), piece.size) ? bit(lane) : 0;
  load.finish(0);
  store.finish(changed);
  return store.access();
}

/// As `move`, for the usual copy, whose two sides each have a habit. Nothing for any other.
std::optional<Access> move_by_habit(Warp& warp, const Step& step, std::span<const Slot> slots,
                                    Mask lanes) {
  const unsigned size = step.variant, habit = static_cast<unsigned>(step.number);
  const Step load{.target = habit, .base = slots[1], .space = Space::global, .role = Step::load},
      store{.target = habit + 1, .base = slots[0], .space = Space::shared, .role = Step::store};
  Located from(warp, load), to(warp, store);
  if (!from.find(lanes, size) || !to.find(lanes, size) || from.window().space != Space::global)
    return std::nullopt;
  Mask changed = 0;
  const auto move_lanes = [&](unsigned bytes) {
    for (const unsigned lane : Lanes{lanes})
      changed |= Mask{overwrite(to.at(lane), from.at(lane), bytes)} << lane;
  };
  // A constant size needs no call.
  size == widest ? move_lanes(widest) : size == 8 ? move_lanes(8) : move_lanes(4);
  Access& stored = warp.block.habits[store.target].access;
  warp.block.habits[load.target].access.route = stored.route = Access::copy;
  from.finish(0);
  to.finish(changed);
  Access lasting = stored;
  for (unsigned lane = 0; lane < warp_size; ++lane) lasting.offsets[lane] = stored.offset(lane);
  lasting.pattern = nullptr;
  return lasting;
}

/// Takes from the pending copies the lanes that `chosen(copy)` gives, and passes them to `use`.
template <class Choose, class Use>
void take_copies(Warp& warp, const Choose& chosen, const Use& use) {
  auto& pending = copies_of(warp).pending;
  for (Copies::Copy& copy : pending) {
    const Mask lanes = copy.store.lanes & chosen(copy);
    if (lanes == 0) continue;
    Access part = copy.store;
    part.lanes = lanes;
    copy.store.lanes &= ~lanes;
    use(part);
  }
  std::erase_if(pending, [](const Copies::Copy& copy) { return copy.store.lanes == 0; });
}

/// `Operands::in` has the target, the source and the bytes to read from it. `number` is the first
/// of two habits.
void copy(Warp& warp, const Step& step, Mask lanes) {
  const std::vector<Slot>& slots = warp.block.program.operands[step.target].in;
  const Row& sizes = warp.in(slots[2]);
  Copies& copies = copies_of(warp);
  for (Mask rest = lanes; rest != 0;) {
    const Mask same = alike(sizes, rest, 4);
    const unsigned size = step.variant;
    const Piece piece{size, std::min(static_cast<unsigned>(sizes[first_of(rest)]), size)};
    auto store = piece.source_size == size ? move_by_habit(warp, step, slots, same) : std::nullopt;
    if (!store) store = move(warp, piece, warp.in(slots[0]), warp.in(slots[1]), same);
    copies.pending.push_back({*store, copies.committed});
    rest &= ~same;
    if (copies.pending.size() <= Copies::most) continue;
    warp.block.landed(copies.pending.front().store, false);
    copies.pending.pop_front();
  }
}

void commit(Warp& warp, const Step& /*step*/, Mask lanes) {
  Words& committed = copies_of(warp).committed;
  for (unsigned lane = 0; lane < warp_size; ++lane) committed[lane] += ones_if(lanes, lane) & 1U;
}

/// For all but the latest `number` groups.
void wait(Warp& warp, const Step& step, Mask lanes) {
  const auto& committed = copies_of(warp).committed;
  take_copies(
      warp,
      [&](const Copies::Copy& copy) {
        return lanes & lanes_where([&](unsigned lane) {
                 return committed[lane] - copy.groups[lane] > step.number;
               });
      },
      [&](const Access& store) { warp.block.landed(store, false); });
}

void wait_for_all(Warp& warp, const Step& step, Mask lanes) {
  commit(warp, step, lanes);
  wait(warp, step, lanes);
}

/// The barrier's phase waits for the lanes' copies. With `variant` 1 that counts as their arrival.
void tie_to_barrier(Warp& warp, const Step& step, Mask lanes) {
  for (Mask rest = lanes; rest != 0;) {
    const Mask same = alike(warp.in(step.base), rest, 4);
    MBarrier barrier(warp, step, first_of(rest));
    take_copies(
        warp, [&](const Copies::Copy&) { return same; },
        [&](const Access& store) { barrier.keep(store); });
    barrier.arrive(same, step.variant == 1 ? std::popcount(same) : 0);
    rest &= ~same;
  }
}

void decode_async_transfer(Decoder& d) {
  d.step.space = d.take_space();
  Decoder::require(d.step.space == Space::shared && d.take("global"));
  const std::size_t operands = d.operand_count() - (d.take("L2::cache_hint") ? 1 : 0);
  d.keep({.in = {d.address(0), d.address(1), d.source(operands > 3 ? 3 : 2)}});
  d.take_one({"ca", "cg"});
  d.take_any({"L2::64B", "L2::128B", "L2::256B"});
  const Word size = d.operand(2).value;
  Decoder::require(d.operand(2).kind == ptx::Operand::integer && operands <= 4 &&
                   (size == 4 || size == 8 || size == widest));
  d.step.variant = static_cast<std::uint8_t>(size);
  d.step.number = std::exchange(d.context.program.habits, d.context.program.habits + 2);
  d.step.run = vectorised<copy>();
}

}  // namespace

bool decode_copy(Decoder& d) {
  if (d.name() != "cp") return false;
  Decoder::require(d.take("async"));
  Step& step = d.step;
  if (d.take("commit_group")) {
    step.run = commit;
  } else if (d.take("wait_all")) {
    step.run = wait_for_all;
  } else if (d.take("wait_group")) {
    step.run = wait;
    step.number = d.operand(0).value;
  } else if (d.take("mbarrier")) {
    Decoder::require(d.take("arrive") && d.take("b64"));
    step.run = tie_to_barrier;
    step.variant = d.take("noinc") ? 1 : 0;
    step.space = d.take_space();
    d.bind_address(0);
  } else {
    decode_async_transfer(d);
  }
  return true;
}

}  // namespace dim3viz::sim
