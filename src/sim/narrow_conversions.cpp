// Conversions to and from 8-bit floats and TensorFloat-32, and those that pack integers.

#include "sim/floats.h"
#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

/// To the nearest finite one.
std::uint32_t byte_of(double value, bool is_e5m2, bool rectify) {
  if (std::isnan(value)) return 0x7f;
  if (rectify && std::signbit(value)) return 0;
  const int fraction_bits = is_e5m2 ? 2 : 3, least = is_e5m2 ? -14 : -6;
  const double size = std::min(std::abs(value), is_e5m2 ? 57344.0 : 448.0);
  const int exponent = std::max(std::ilogb(size), least);
  const auto fraction =
      static_cast<std::uint32_t>(std::nearbyint(std::ldexp(size, fraction_bits - exponent)));
  return (std::signbit(value) ? 0x80 : 0) |
         ((static_cast<std::uint32_t>(exponent - least) << fraction_bits) + fraction);
}

/// `variant` 1 is E5M2. The high byte comes from the first float, or from the high half.
void to_bytes(Warp& warp, const Step& step, Mask lanes) {
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const std::uint32_t first = warp.in(step.in[0]).low[lane];
    const auto part = [&](std::uint32_t bits) {
      return byte_of(decode(bits, step.type), step.variant == 1, step.rectify);
    };
    return step.type.pair ? part(first >> 16U) << 8U | part(first)
                          : part(first) << 8U | part(warp.in(step.in[1]).low[lane]);
  });
}

void from_bytes(Warp& warp, const Step& step, Mask lanes) {
  const auto part = [&](std::uint32_t byte) {
    const std::uint32_t half = half_of_byte(byte, step.variant == 1);
    return step.rectify && half >= 0x8000 ? 0 : half;
  };
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const std::uint32_t both = warp.in(step.in[0]).low[lane];
    return part(both >> 8U) << 16U | part(both);
  });
}

/// To ten bits of fraction. `variant` is 0 for ties away from zero, 1 for ties to even, and 2 for
/// rounding towards zero.
void to_tf32(Warp& warp, const Step& step, Mask lanes) {
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) -> std::uint32_t {
    std::uint32_t bits = warp.in(step.in[0]).low[lane];
    const auto value = std::bit_cast<float>(bits);
    if (std::isnan(value) && step.variant != 0) return 0x7fff'e000;
    if (step.rectify && std::signbit(value)) return 0;
    if (std::isfinite(value))
      bits += std::array{0x1000U, 0xfffU + (bits >> 13U & 1U), 0U}[step.variant];
    bits = bits >> 13U << 13U;
    return step.saturate && !std::isfinite(std::bit_cast<float>(bits)) ? bits - 0x2000 : bits;
  });
}

/// Two integers of `variant` bits each, below what `in[2]` has.
void pack_integers(Warp& warp, const Step& step, Mask lanes) {
  const unsigned bits = step.variant;
  const int count = 1 << bits, least = step.number == 1 ? -count / 2 : 0;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const auto part = [&](int which) -> std::uint64_t {
      return std::clamp(warp.in(step.in[which]).as<int>(lane), least, least + count - 1) &
             (count - 1);
    };
    return (warp.in(step.in[2])[lane] << bits | part(0)) << bits | part(1);
  });
}

}  // namespace

bool decode_narrow_conversion(Decoder& d) {
  if (d.name() != "cvt") return false;
  Step& step = d.step;
  if (d.take("tf32")) {
    step.variant = d.take_one({"rna", "rn", "rz"});
    step.saturate = d.take("satfinite");
    step.type = d.take_type();
    step.run = to_tf32;
    d.bind(1);
  } else if (const auto format = d.take_any({"e4m3x2", "e5m2x2"})) {
    step.variant = *format;
    step.type = d.take_type();
    Decoder::require(d.take("rn") &&
                     (step.type == ptx::f32 || step.type == Type{Type::floating, 4, true}));
    step.run = d.take("satfinite") ? to_bytes : from_bytes;
    d.bind(step.type.pair ? 1 : 2);
  } else if (d.take("pack")) {
    const unsigned type = d.take_one({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
    step.variant = 2U << type / 2;
    step.number = type % 2;
    Decoder::require(d.take("sat") && d.take("s32"));
    step.run = pack_integers;
    d.bind(d.take("b32") ? 3 : 2);
  } else {
    return false;
  }
  step.rectify = d.take("relu");
  return true;
}

}  // namespace dim3viz::sim
