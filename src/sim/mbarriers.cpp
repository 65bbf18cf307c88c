// The barriers behind `cuda::barrier` and a block's `cuda::pipeline`. Their state is kept beside
// shared memory, whose bytes the instructions leave alone.

#include "sim/mbarriers.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "sim/addressing.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// Every other path of the block gets a turn between two of them.
constexpr unsigned most_failed_waits = 1U << 14U;

std::int64_t count_in(const Warp& warp, Slot slot, unsigned lane) {
  return static_cast<std::uint32_t>(warp.in(slot)[lane]);
}

void initialise(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes})
    MBarrier(warp, step, lane, count_in(warp, step.in[0], lane));
}

/// With `variant` 1, the bytes have come.
void expect_bytes(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes})
    MBarrier(warp, step, lane)
        .expect_bytes((step.variant == 0 ? 1 : -1) * count_in(warp, step.in[0], lane));
}

/// `in[0]` arrivals, after `in[1]` more bytes are expected. `variant` 1 drops out for good.
void arrive(Warp& warp, const Step& step, Mask lanes) {
  for (Mask rest = lanes; rest != 0;) {
    const Mask same = alike(warp.in(step.base), rest, 4);
    MBarrier barrier(warp, step, first_of(rest));
    // Lanes arrive together for as long as they are in one phase.
    Mask arriving = 0;
    std::int64_t count = 0;
    for (const unsigned lane : Lanes{same}) {
      if (arriving != 0 && count >= barrier.state().missing) break;
      arriving |= bit(lane);
      count += count_in(warp, step.in[0], lane);
      barrier.state().bytes += count_in(warp, step.in[1], lane);
    }
    fill(warp.out(step.out[0]), arriving, [&](unsigned) { return barrier.state().phase; });
    if (step.variant == 1) barrier.state().expected -= count;
    barrier.arrive(arriving, count);
    rest &= ~arriving;
  }
}

/// A token is its phase's number, so its parity serves as well.
void try_wait(Warp& warp, const Step& step, Mask lanes) {
  for (Mask rest = lanes; rest != 0;) {
    const Mask same = alike(warp.in(step.base), rest, 4) & alike(warp.in(step.in[0]), rest, 1);
    const bool over =
        MBarrier(warp, step, first_of(rest)).try_wait(same, warp.in(step.in[0])[first_of(rest)]);
    fill(warp.out(step.out[0]), same, [&](unsigned) { return over; });
    rest &= ~same;
  }
}

void decode_arrival(Decoder& d, bool drops) {
  Step& step = d.step;
  d.take("noComplete");
  step.run = arrive;
  step.variant = drops ? 1 : 0;
  step.out[0] = d.destination(d.operand(0));
  d.bind_address(1);
  step.in[0] = d.context.symbols.constant(1);
  if (d.operand_count() > 2) step.in[d.take("expect_tx") ? 1 : 0] = d.source(2);
}

}  // namespace

MBarrier::MBarrier(Warp& warp, Word generic, unsigned lane, std::optional<std::int64_t> expected)
    : warp_(warp), lane_(lane) {
  Block& block = warp.block;
  const Window window = window_at(warp, lane, generic);
  if (window.space != Space::shared || !window.holds(generic, 8)) {
    block.stop(Code::out_of_bounds, warp.site(lane), "uses a barrier outside its shared memory.",
               "Declare the barrier __shared__, and keep its index in bounds.");
  }
  const unsigned rank = window.peer == nowhere ? block.cluster.rank : window.peer;
  auto address = static_cast<std::uint32_t>(generic);
  if (window.peer != nowhere) {
    block.check_presence(warp, lane, rank, window.region);
    address = in_block_of(warp, address, block.cluster.rank);
  }
  object_ = barrier_object(address, rank);
  auto& barriers = block.barriers_of(rank).at;
  if (expected) barriers[address] = {.expected = *expected, .missing = *expected};
  if (!barriers.contains(address)) {
    block.stop(Code::uninitialised, warp.site(lane),
               "uses a barrier that has not been initialised.",
               fmt::format("Have one thread call init() on it, and then synchronise the {}.",
                           window.peer == nowhere ? "block" : "cluster"));
  }
  state_ = &barriers[address];
}

MBarrier::MBarrier(Warp& warp, const Step& step, unsigned lane,
                   std::optional<std::int64_t> expected)
    : MBarrier(warp, generic_address(step.space, warp.in(step.base)[lane] + step.number), lane,
               expected) {}

void MBarrier::keep(const Access& store) const {
  if (state_->copying.size() < Copies::most_at_barrier) state_->copying.push_back(store);
}

void MBarrier::arrive(Mask lanes, std::int64_t count) {
  warp_.block.signalled({Signal::arrive, warp_.index, lanes, object_});
  state_->missing -= count;
  settle();
}

void MBarrier::expect_bytes(std::int64_t bytes) {
  state_->bytes += bytes;
  settle();
}

void MBarrier::settle() {
  warp_.block.failed_waits = 0;
  if (state_->missing > 0 || state_->bytes != 0) return;
  ++state_->phase;
  state_->missing = state_->expected;
  if (state_->copied.size() > Copies::most_at_barrier) state_->copied.clear();
  state_->copied.insert(state_->copied.end(), state_->copying.begin(), state_->copying.end());
  state_->copying.clear();
  warp_.block.signalled({Signal::complete, warp_.index, 0, object_});
}

bool MBarrier::try_wait(Mask lanes, Word parity) {
  Block& block = warp_.block;
  if ((state_->phase ^ parity) % 2 == 0) {
    warp_.polling.blocked();
    if (++block.failed_waits < most_failed_waits) return false;
    if (state_->missing > 0) {
      block.stop(Code::divergent_barrier, warp_.site(lane_),
                 fmt::format("waits forever at a barrier that still expects {}.",
                             counted(state_->missing, "arrival")),
                 "Initialise it with the number of threads that arrive, and make sure that they "
                 "all arrive.");
    }
    block.stop(
        Code::divergent_barrier, warp_.site(lane_),
        fmt::format("waits forever at a barrier that expects {} {} than its copies bring.",
                    counted(std::abs(state_->bytes), "byte"), state_->bytes > 0 ? "more" : "fewer"),
        "Give expect_tx the bytes of all the copies of one phase. A box counts whole, even past "
        "the edge of its tensor.");
  }
  for (const Access& store : std::exchange(state_->copied, {})) block.landed(store, true);
  block.signalled({Signal::wait, warp_.index, lanes, object_});
  return true;
}

bool decode_mbarrier(Decoder& d) {
  if (d.name() != "mbarrier") return false;
  Step& step = d.step;
  step.space = d.take_space();
  d.take_type();
  d.take_any({"relaxed", "acquire", "release"});
  d.take_any({"cta", "cluster"});
  if (const auto drops = d.take_any({"arrive", "arrive_drop"})) {
    decode_arrival(d, drops == 1U);
  } else if (d.take_any({"try_wait", "test_wait"})) {
    d.take("parity");
    step.run = try_wait;
    step.out[0] = d.destination(d.operand(0));
    d.bind_address(1);
    step.in[0] = d.source(2);
  } else if (d.take("inval")) {
    step.run = do_nothing;
  } else {
    const unsigned which = d.take_one({"expect_tx", "complete_tx", "init"});
    step.variant = which;
    step.run = which == 2 ? initialise : expect_bytes;
    d.bind_address(0);
    step.in[0] = d.source(1);
  }
  return true;
}

}  // namespace dim3viz::sim
