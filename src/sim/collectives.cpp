// Instructions in which the lanes of a warp exchange values. Lanes that are apart may take part in
// one exchange through different instructions of the same kind.

#include <fmt/format.h>

#include <algorithm>

#include "sim/decoder.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

Mask members(const Exchange& x, unsigned lane) {
  return static_cast<Mask>(x.in[3][lane]) & x.lanes;
}

/// What a lane that takes no part gives is undefined. Here it is 0.
void shuffle(const Step& step, Exchange& x) {
  enum Direction : std::uint8_t { up, down, butterfly, indexed };
  for (const unsigned lane : Lanes{x.lanes}) {
    const unsigned by = x.in[1].low[lane] & 31U, segment = x.in[2].low[lane] >> 8U & 31U;
    const unsigned first = lane & segment, limit = first | (x.in[2].low[lane] & 31U & ~segment);
    const unsigned from =
        std::array{lane - by, lane + by, lane ^ by, first | (by & ~segment)}[step.variant];
    const bool inside = step.variant == up ? by <= lane && from >= limit : from <= limit;
    const unsigned source = inside ? from : lane;
    x.sources[lane] = static_cast<std::uint8_t>(source);
    x.from_absent |= has(members(x, lane), source) ? 0 : bit(lane);
    x.out[0].set(lane, x.in[0].low[source]);
    x.out[1].set(lane, inside ? 1 : 0);
  }
}

void vote(const Step& step, Exchange& x) {
  const Mask all_ayes = where(x.in[0], x.lanes);
  for (const unsigned lane : Lanes{x.lanes}) {
    const Mask ayes = all_ayes & members(x, lane);
    const bool all = ayes == members(x, lane), any = ayes != 0;
    x.out[0].set(lane, std::array<Word, 4>{all, any, all || !any, ayes}[step.variant]);
  }
}

/// `variant` 1 is `match.all`.
void match(const Step& step, Exchange& x) {
  for (const unsigned lane : Lanes{x.lanes}) {
    Mask same = 0;
    for (const unsigned other : Lanes{members(x, lane)}) {
      if (extended(x.in[0][lane] ^ x.in[0][other], step.type.size, false) == 0) same |= bit(other);
    }
    const bool all = same == members(x, lane);
    x.out[0].set(lane, step.variant == 0 || all ? same : 0);
    x.out[1].set(lane, all ? 1 : 0);
  }
}

void reduce(const Step& step, Exchange& x) {
  const auto value = [&](unsigned lane) {
    return static_cast<std::int64_t>(
        extended(x.in[0][lane], 4, step.type.kind == Type::signed_int));
  };
  for (const unsigned lane : Lanes{x.lanes}) {
    std::int64_t a = value(lane);
    for (const unsigned other : Lanes{members(x, lane) & ~bit(lane)}) {
      const std::int64_t b = value(other);
      a = std::array{a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[step.variant];
    }
    x.out[0].set(lane, a);
  }
}

void elect(const Step& /*step*/, Exchange& x) {
  for (const unsigned lane : Lanes{x.lanes}) {
    const unsigned leader = first_of(members(x, lane));
    x.out[0].set(lane, leader);
    x.out[1].set(lane, lane == leader ? 1 : 0);
  }
}

/// The live lanes that a waiting path needs.
Mask needed(Warp& warp, const Path& path) {
  warp.enter(path.frame);
  const Row& masks = warp.in(awaited(warp, path).in[3]);
  Mask lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    lanes |= masks.low[lane] & ones_if(path.lanes, lane);
  return lanes & warp.paths.live();
}

/// The lanes of `seed` and of all the paths that it waits for; 0 if some have yet to come.
Mask party_of(Warp& warp, const Path& seed) {
  const Step& kind = awaited(warp, seed);
  Mask party = seed.lanes, wanted = needed(warp, seed);
  while ((wanted & ~party) != 0) {
    const auto& waiting = warp.paths.at_collective;
    const auto next = std::ranges::find_if(waiting, [&](const Path& path) {
      const Step& step = awaited(warp, path);
      return (path.lanes & wanted & ~party) != 0 && step.exchange == kind.exchange &&
             step.variant == kind.variant &&
             (&step == &kind || (!step.on_fragments && !kind.on_fragments));
    });
    if (next == waiting.end()) return 0;
    party |= next->lanes;
    wanted |= needed(warp, *next);
  }
  return party;
}

/// `__syncwarp` orders memory among the lanes that name the same mask.
void announce_sync(Warp& warp, const Exchange& x) {
  for (Mask rest = x.lanes; rest != 0;) {
    const Mask group = members(x, first_of(rest)) | bit(first_of(rest));
    warp.block.synchronised({Synchronisation::warp_sync, warp.index, warp.line, group});
    rest &= ~group;
  }
}

/// Each lane must be in its own mask, and all the lanes in a mask must give that same mask. Returns
/// the lanes that break the rule.
Mask check_masks(Warp& warp, const Step& kind, const Exchange& x) {
  const Words& masks = x.in[3].low;
  const Mask outsiders =
      x.lanes & lanes_where([&](unsigned lane) { return (masks[lane] & lane_bits[lane]) == 0; });
  const auto report = [&](Mask lanes, const auto& what, const char* fix) {
    warp.block.faults.add(
        {Code::shuffle, warp.line},
        [&] {
          const unsigned lane = first_of(lanes);
          const char* call = kind.shuffles              ? "shuffles"
                             : kind.exchange == nullptr ? "calls __syncwarp"
                                                        : "votes";
          return warp.block.fault(
              Severity::error, warp.site(lane),
              fmt::format("{} with the mask {:#010x}, {}", call, masks[lane], what(lane)), fix);
        },
        std::popcount(lanes));
  };
  if (outsiders != 0) {
    report(
        outsiders,
        [](unsigned lane) { return fmt::format("which leaves out its own lane, {}.", lane); },
        "Name every lane that makes the call in the mask: 0xffffffff is the whole warp.");
    return outsiders;
  }
  for (Mask rest = x.lanes; rest != 0;) {
    const Mask named = members(x, first_of(rest));
    const Mask same =
        x.lanes & lanes_where([&](unsigned lane) { return (masks[lane] & x.lanes) == named; });
    rest &= ~same;
    if (named == same) continue;
    const unsigned other = first_of(named ^ same);
    report(
        same,
        [&](unsigned) { return fmt::format("but lane {} gives {:#010x}.", other, masks[other]); },
        "Give the same mask in all the lanes that it names.");
  }
  return 0;
}

void carry_out(Warp& warp, const Step& kind, Mask party) {
  auto& waiting = warp.paths.at_collective;
  const auto takes_part = [&](const Path& path) { return (path.lanes & party) != 0; };
  Exchange x{.lanes = party};
  for (const Path& path : waiting) {
    if (!takes_part(path)) continue;
    warp.enter(path.frame);
    for (unsigned i = 0; i < x.in.size(); ++i) {
      const Row& row = warp.in(awaited(warp, path).in[i]);
      assign(x.in[i].low, row.low, path.lanes);
      if (i == 0) assign(x.in[i].high, row.high, path.lanes);
    }
  }
  const Mask outsiders = check_masks(warp, kind, x);
  for (Observer* observer : warp.block.step_observers) observer->exchanging(warp, kind, x);
  kind.exchange != nullptr ? kind.exchange(kind, x) : announce_sync(warp, x);
  x.from_absent &= ~outsiders;  // They have their fault already.
  if (kind.exchange != nullptr) warp.undefined.exchange(warp, kind, x);
  for (const Path& path : waiting) {
    if (!takes_part(path)) continue;
    warp.enter(path.frame);
    for (unsigned i = 0; i < x.out.size(); ++i)
      assign(warp.out(awaited(warp, path).out[i]).low, x.out[i].low, path.lanes);
    warp.paths.resume(path);
  }
  std::erase_if(waiting, takes_part);
}

/// For a step that does its own work on all the party's registers.
void run_together(Warp& warp, Path first, Mask party) {
  auto& waiting = warp.paths.at_collective;
  const auto takes_part = [&](const Path& path) { return (path.lanes & party) != 0; };
  const Step& step = awaited(warp, first);
  warp.enter(first.frame);
  step.run(warp, step, party);
  for (const Path& path : waiting) {
    if (takes_part(path)) warp.paths.resume(path);
  }
  std::erase_if(waiting, takes_part);
}

}  // namespace

[[gnu::noinline]] bool complete_collective(Warp& warp) {
  for (const Path& path : warp.paths.at_collective) {
    if (const Mask party = party_of(warp, path)) {
      const Step& kind = awaited(warp, path);
      warp.line = kind.line != 0 ? kind.line : path.frame.line;
      kind.on_fragments ? run_together(warp, path, party) : carry_out(warp, kind, party);
      return true;
    }
  }
  return false;
}

bool decode_collective(Decoder& d) {
  Step& step = d.step;
  const std::string_view name = d.name();
  if (name == "activemask") {
    step.type = d.take_type();
    d.bind(0);
    step.run = [](Warp& warp, const Step& self, Mask lanes) {
      fill(warp.out(self.out[0]), lanes, [&](unsigned) { return lanes; });
    };
    return true;
  }
  const auto become = [&](auto exchange, std::initializer_list<std::string_view> variants) {
    step.exchange = exchange;
    step.variant = d.take_one(variants);
  };
  if (name == "shfl") become(shuffle, {"up", "down", "bfly", "idx"});
  if (name == "vote") become(vote, {"all", "any", "uni", "ballot"});
  if (name == "match") become(match, {"any", "all"});
  if (name == "redux") become(reduce, {"add", "min", "max", "and", "or", "xor"});
  if (name == "elect") step.exchange = elect;
  if (step.exchange == nullptr) return false;

  const unsigned values = name == "shfl" ? 3 : name == "elect" ? 0 : 1;
  const auto results = d.parts(0);
  if (values > 0) step.type = d.take_type();
  Decoder::require(d.take("sync") && !step.type.is_float() && d.operand_count() == values + 2 &&
                   !results.empty());
  step.flow = Flow::collective;
  for (unsigned i = 0; i < values; ++i) step.in[i] = d.source(i + 1);
  step.in[3] = d.source(values + 1);
  step.out[0] = d.destination(results[0]);
  step.out[1] = results.size() > 1 ? d.destination(results[1]) : d.context.spare(Context::sink);
  return true;
}

}  // namespace dim3viz::sim
