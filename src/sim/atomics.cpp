#include "sim/atomics.h"

#include "sim/addressing.h"
#include "sim/floats.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

enum class Operation : std::uint8_t {
  add,
  min,
  max,
  inc,
  dec,
  both,
  either,
  differ,
  exchange,
  swap
};

Word combine_integers(const Step& step, Word old, Word value, Word other) {
  const auto as_signed = [&](Word bits) {
    return static_cast<std::int64_t>(extended(bits, step.type.size, true));
  };
  const bool below =
      step.type.kind == Type::signed_int ? as_signed(value) < as_signed(old) : value < old;
  // clang-format off
  switch (static_cast<Operation>(step.variant)) {
    case Operation::add: return old + value;
    case Operation::min: return below ? value : old;
    case Operation::max: return below ? old : value;
    case Operation::inc: return old >= value ? 0 : old + 1;
    case Operation::dec: return old == 0 || old > value ? value : old - 1;
    case Operation::both: return old & value;
    case Operation::either: return old | value;
    case Operation::differ: return old ^ value;
    case Operation::exchange: return value;
    default: return old == value ? other : old;
  }
  // clang-format on
}

Word combine_floats(const Step& step, Word a, Word b, bool flush) {
  const Type type = step.type;
  const auto tidy = [&](double value) { return flush ? flushed(value, type) : value; };
  const auto part = [&](unsigned shift) {
    const double x = tidy(decode(a >> shift, type)), y = tidy(decode(b >> shift, type));
    if (Operation{step.variant} == Operation::add) return encode(tidy(x + y), type) << shift;
    const bool below = y < x || (y == x && std::signbit(y));
    const bool takes = !std::isnan(y) && below == (Operation{step.variant} == Operation::min);
    return encode(takes || std::isnan(x) ? y : x, type) << shift;
  };
  return part(0) | (type.pair ? part(16) : 0);
}

/// Lanes take their turns in order. Returns those that changed memory.
template <class T, class Place, class IsGlobal>
[[gnu::noinline]] Mask take_turns(Warp& warp, const Step& step, Mask lanes, const Place& place,
                                  const IsGlobal& is_global) {
  Mask changed = 0;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) -> Word {
    const T old = read_at<T>(place(lane));
    const auto result = static_cast<T>(combine(step, old, warp.in(step.in[0]).as<T>(lane),
                                               warp.in(step.in[1]).as<T>(lane), is_global(lane)));
    changed |= overwrite(place(lane), &result, sizeof result) ? bit(lane) : 0;
    return old;
  });
  return changed;
}

template <class T>
[[gnu::noinline]] void update_apart(Warp& warp, const Step& step, Mask lanes) {
  Request request(warp, step, lanes, Access::atomic);
  if (request.has_global()) warp.block.interact();
  const Mask changed = take_turns<T>(
      warp, step, request.lanes(), [&](unsigned lane) { return request[lane]; },
      [&](unsigned lane) { return request.is_global(lane); });
  fill(warp.out(step.out[0]), lanes & ~request.lanes(), [](unsigned) { return 0; });
  request.finish(changed);
}

template <class T>
[[gnu::noinline]] void defer(Warp& warp, const Step& step, const Located& where) {
  for (const unsigned lane : Lanes{where.pattern().lanes}) {
    if (!warp.block.deferred->keep(step, where.window().region, where.at(lane),
                                   warp.in(step.in[0]).as<T>(lane)))
      warp.block.interact();
  }
}

template <class T>
void update(Warp& warp, const Step& step, Mask lanes) {
  Located where(warp, step);
  const Window& window = where.window();
  if (!where.find(lanes, sizeof(T)) ||
      (window.space != Space::global && window.space != Space::shared))
    return update_apart<T>(warp, step, lanes);
  Block& block = warp.block;
  const bool is_global = window.space == Space::global,
             heeded = warp.heeds(step) || step.order == Access::swap;
  if (is_global && heeded) block.interact();

  const bool waits = is_global && block.deferred;
  const bool sums = !heeded && step.type.is_integer() && Operation{step.variant} == Operation::add;
  std::byte* target = sums ? window.bytes : nullptr;
  if (sums && waits) target = block.deferred->sums(block.memory, window.region, sizeof(T));
  Mask changed = lanes;
  if (target != nullptr) {
    const Row& values = warp.in(step.in[0]);
    const Pattern& pattern = where.pattern();
    target += where.lowest();
    for (const unsigned lane : Lanes{lanes}) {
      std::byte* place = target + pattern.offsets[lane];
      const T sum = read_at<T>(place) + values.as<T>(lane);
      std::memcpy(place, &sum, sizeof sum);
    }
  } else if (waits) {
    defer<T>(warp, step, where);
  } else {
    changed = take_turns<T>(
        warp, step, lanes, [&](unsigned lane) { return where.at(lane); },
        [&](unsigned) { return is_global; });
  }
  where.finish(changed);
}

/// Each part of a vector is an atomic of its own.
template <class T>
void update_vector(Warp& warp, const Step& step, Mask lanes) {
  Request request(warp, step, lanes, Access::atomic);
  if (request.has_global()) warp.block.interact();
  Mask changed = 0;
  for (std::size_t i = 0; i < step.components; ++i) {
    Step part = step;
    part.in[0] = step.in[i];
    part.out[0] = step.out[i];
    changed |= take_turns<T>(
        warp, part, request.lanes(), [&](unsigned lane) { return request[lane] + sizeof(T) * i; },
        [&](unsigned lane) { return request.is_global(lane); });
    fill(warp.out(step.out[i]), lanes & ~request.lanes(), [](unsigned) { return 0; });
  }
  request.finish(changed);
}

}  // namespace

Word combine(const Step& step, Word old, Word value, Word other, bool is_global) {
  return step.type.is_float() ? combine_floats(step, old, value, step.type == ptx::f32 && is_global)
                              : combine_integers(step, old, value, other);
}

bool only_overwrites(const Program& program, unsigned line) {
  // Library code has no line of its own, so it may belong to any.
  return std::ranges::none_of(program.steps, [&](const Step& step) {
    return step.role == Step::atomic && (step.line == line || step.line == 0) &&
           (Operation{step.variant} != Operation::exchange || step.fate == Fate::heeded);
  });
}

void decode_atomic(Decoder& d) {
  Step& step = d.step;
  d.context.program.has_atomics = true;
  step.variant = d.take_one({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  d.take("noftz");
  Decoder::require(step.type.size >= 2 &&
                   (!step.type.is_float() || Operation{step.variant} <= Operation::max));
  step.run = step.type.size == 2   ? update_apart<std::uint16_t>
             : step.type.size == 4 ? vectorised<update<std::uint32_t>>()
                                   : vectorised<update<Word>>();
  const std::size_t address = d.name() == "atom" ? 1 : 0;
  d.take("L2::cache_hint");
  if (const auto vector = d.take_any({"v2", "v4"})) {
    Decoder::require(step.type.size <= 4);
    step.components = 2U << *vector;
    step.run = step.type.size == 2 ? update_vector<std::uint16_t> : update_vector<std::uint32_t>;
  }
  const auto results = d.parts(0), values = d.parts(address + 1);
  Decoder::require(values.size() == step.components &&
                   (address == 0 || results.size() == values.size()));
  d.bind_address(address);
  for (std::size_t i = 0; i < values.size(); ++i) {
    step.out[i] = address == 1 ? d.destination(results[i]) : d.context.spare(Context::sink);
    step.in[i] = d.source(values[i], step.type);
  }
  if (Operation{step.variant} != Operation::swap) return;
  step.in[1] = d.source(address + 2);
  step.order = Access::swap;
}

}  // namespace dim3viz::sim
