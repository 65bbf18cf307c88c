#include <algorithm>

#include "sim/floats.h"
#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// Holds every 64-bit integer and every double, so that a conversion rounds only once.
using Exact = long double;

bool is_signed(Type type) { return type.kind == Type::signed_int; }

void resize_integer(Warp& warp, const Step& step, Mask lanes) {
  const Row& source = warp.in(step.in[0]);
  const Type from = step.from, to = step.type;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    return extended(extended(source[lane], from.size, is_signed(from)), to.size, is_signed(to));
  });
}

Exact value_of(Word bits, const Step& step) {
  if (step.from.is_float()) {
    const double value = decode(bits, step.from);
    return step.flush && step.from == ptx::f32 ? flushed(value, step.from) : value;
  }
  bits = extended(bits, step.from.size, is_signed(step.from));
  return is_signed(step.from) ? static_cast<Exact>(static_cast<std::int64_t>(bits))
                              : static_cast<Exact>(bits);
}

Word to_integer(Exact value, const Step& step) {
  const Word top_bit = Word{1} << (8U * step.type.size - 1);
  if (std::isnan(value)) return step.from.size == 8 || step.type.size == 8 ? top_bit : 0;
  const auto half = static_cast<Exact>(top_bit);
  if (!is_signed(step.type)) return static_cast<Word>(std::clamp<Exact>(value, 0, 2 * half - 1));
  return static_cast<std::int64_t>(std::clamp(value, -half, half - 1));
}

Word to_float(Exact value, const Step& step) {
  if (step.saturate) value = saturated(value);
  if (step.type != ptx::f32) return encode(static_cast<double>(value), step.type);
  const auto single = static_cast<float>(value);
  return encode(step.flush ? flushed(single, step.type) : single, step.type);
}

/// `variant` 1 rounds to a whole number first. A pair takes its high half from the first source.
void convert(Warp& warp, const Step& step, Mask lanes) {
  const RoundingScope rounding(step.rounding);
  const auto part = [&](unsigned lane, int source) {
    Exact value = value_of(warp.in(step.in[source])[lane], step);
    if (step.variant == 1) value = std::rint(value);
    return step.type.is_float() ? to_float(value, step) : to_integer(value, step);
  };
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    return step.type.pair ? part(lane, 0) << 16U | part(lane, 1) : part(lane, 0);
  });
}

}  // namespace

bool decode_conversion(Decoder& d) {
  if (d.name() != "cvt") return false;
  Step& step = d.step;
  const Type to = d.take_type();
  step.type = step.from = d.take_type();
  Decoder::require(!step.from.pair);
  d.bind(to.pair ? 2 : 1);
  step.type = to;
  const unsigned rounding =
      d.take_any({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
  step.rounding = static_cast<Rounding>(rounding % 4);
  step.variant = rounding / 4;
  step.flush = d.take("ftz");
  step.saturate = d.take("sat");
  step.run = to.is_integer() && step.from.is_integer() && !step.saturate ? resize_integer : convert;
  return true;
}

}  // namespace dim3viz::sim
