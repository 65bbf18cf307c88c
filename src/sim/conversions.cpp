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

/// `number` 1 keeps a half finite.
Word to_float(Exact value, const Step& step) {
  if (step.saturate) value = saturated(value);
  if (step.rectify && std::signbit(value) && !std::isnan(value)) value = 0;
  if (step.number == 1) {
    const Exact greatest = step.type.kind == Type::brain_float ? 0x1.fep127 : 65504;
    value = std::clamp(value, -greatest, greatest);
  }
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

/// Between integers. A register may be wider than the result, which is then extended.
void resize_to_word(Warp& warp, const Step& step, Mask lanes) {
  const Row& source = warp.in(step.in[0]);
  const auto resized = [](std::uint32_t value, Type type) {
    const std::uint32_t top = 1U << (8 * std::min<unsigned>(type.size, 4) - 1),
                        sign = is_signed(type) ? top : 0;
    return ((value & (2 * top - 1)) ^ sign) - sign;
  };
  const Type from = step.from, to = step.type;
  const std::uint32_t extends = ones_if(is_signed(to.size == 8 ? from : to));
  fill_at_once(warp.out(step.out[0]), lanes | step.spare_lanes, [&](unsigned lane) {
    const std::uint32_t low = resized(resized(source.low[lane], from), to);
    return Halves{low, (0 - (low >> 31U)) & extends};
  });
}

template <class Real, Rounding rounding>
Real whole(Real a) {
  return rounding == Rounding::nearest ? std::nearbyint(a)
         : rounding == Rounding::zero  ? std::trunc(a)
         : rounding == Rounding::down  ? std::floor(a)
                                       : std::ceil(a);
}

std::uint32_t single_bits(float a) {
  return std::isnan(a) ? 0x7fffffff : std::bit_cast<std::uint32_t>(a);
}

template <class Real, Rounding rounding>
Handler rounding_handler(Type to) {
  if (to == Type{Type::signed_int, 4}) {
    return at_once<Real>([](Real a) {
      if (std::isnan(a)) return std::int64_t{sizeof a == 8 ? 0x80000000 : 0};
      return static_cast<std::int64_t>(
          std::clamp<double>(whole<Real, rounding>(a), -0x1p31, 0x1p31 - 1));
    });
  }
  if (sizeof(Real) == 8) return nullptr;
  if (to == ptx::f32)
    return at_once<float>([](float a) { return single_bits(whole<float, rounding>(a)); });
  if (to != ptx::u32) return nullptr;
  return at_once<float>([](float a) {
    return a > 0
               ? static_cast<std::int64_t>(std::min<double>(whole<float, rounding>(a), 0x1p32 - 1))
               : 0;
  });
}

/// From a float or a double to a whole number.
template <class Real>
Handler rounding_handler(const Step& step) {
  using enum Rounding;
  return std::array{rounding_handler<Real, nearest>, rounding_handler<Real, zero>,
                    rounding_handler<Real, down>,
                    rounding_handler<Real, up>}[static_cast<int>(step.rounding)](step.type);
}

/// The common conversions, without most of their modifiers. Null for the others.
Handler quick_conversion(const Step& step) {
  using Half = std::uint32_t;
  constexpr Type s32{Type::signed_int, 4};
  const Type from = step.from, to = step.type;
  if (step.flush || step.rectify) return nullptr;
  if (step.saturate) {
    if (from != ptx::f32 || to != from || step.variant == 1) return nullptr;
    return at_once<float>([](float a) { return std::bit_cast<Half>(saturated(a)); });
  }
  if (from.is_integer() && to.is_integer()) {
    // A register may be wider than the result, which is then extended.
    const Type narrower = to.size == 4 ? to : from;
    if (from.size == 8 && to.size == 8) return nullptr;
    if (from.size < 4 || to.size < 4) return vectorised<resize_to_word>();
    if (!is_signed(narrower)) return at_once<Half>([](Half a) { return Halves{a, 0}; });
    return at_once<Half>([](Half a) { return Halves{a, 0 - (a >> 31U)}; });
  }
  if (step.variant == 1)
    return from == ptx::f32   ? rounding_handler<float>(step)
           : from == ptx::f64 ? rounding_handler<double>(step)
                              : nullptr;
  if (step.rounding != Rounding::nearest) return nullptr;
  const auto to_single = [](auto a) { return single_bits(static_cast<float>(a)); };
  const auto to_double = [](auto a) { return std::bit_cast<Word>(static_cast<double>(a)); };
  if (to == ptx::f32 && from == s32) return at_once<std::int32_t>(to_single);
  if (to == ptx::f32 && from == ptx::u32) return at_once<Half>(to_single);
  if (to == ptx::f32 && from == ptx::f64) return at_once<double>(to_single);
  if (to == ptx::f32 && from == Type{Type::signed_int, 2}) return at_once<std::int16_t>(to_single);
  if (to == ptx::f32 && from == Type{Type::unsigned_int, 2})
    return at_once<std::uint16_t>(to_single);
  if (to == ptx::f64 && from == ptx::f32) return at_once<float>(to_double);
  if (to == ptx::f64 && from == s32) return at_once<std::int32_t>(to_double);
  if (to == ptx::f64 && from == ptx::u32) return at_once<Half>(to_double);
  return nullptr;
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
  step.rectify = d.take("relu");
  step.number = to.is_half() && d.take("satfinite") ? 1 : 0;
  step.run = to.is_integer() && step.from.is_integer() && !step.saturate ? resize_integer : convert;
  if (const Handler quick = quick_conversion(step)) step.run = quick;
  return true;
}

}  // namespace dim3viz::sim
