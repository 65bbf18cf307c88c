// Integer instructions that saturate, or that take several numbers in one register.

#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

std::int64_t number_in(std::uint64_t bits, unsigned size, Type type) {
  return static_cast<std::int64_t>(extended(bits, size, type.kind == Type::signed_int));
}

std::int64_t limited(std::int64_t value, Type type) {
  const std::int64_t count = std::int64_t{1} << 8 * type.size;
  const std::int64_t lowest = type.kind == Type::signed_int ? -count / 2 : 0;
  return std::clamp(value, lowest, lowest + count - 1);
}

/// `variant` is `add`, `sub`, `min` or `max`, for each number of `type` in a word.
void combine_parts(Warp& warp, const Step& step, Mask lanes) {
  const unsigned size = step.type.size;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    std::uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8 * size) {
      const auto a = number_in(warp.in(step.in[0]).low[lane] >> shift, size, step.type),
                 b = number_in(warp.in(step.in[1]).low[lane] >> shift, size, step.type);
      auto part = std::array{a + b, a - b, std::min(a, b), std::max(a, b)}[step.variant];
      if (step.saturate) part = limited(part, step.type);
      result |= extended(step.rectify && part < 0 ? 0 : part, size, false) << shift;
    }
    return result;
  });
}

bool decode_parts(Decoder& d, std::uint8_t variant) {
  Step& step = d.step;
  const auto pair = d.take_any({"u16x2", "s16x2"});
  step.saturate = d.take("sat");
  step.rectify = d.take("relu");
  if (!pair && !step.saturate && !step.rectify) return false;
  step.type = pair ? Type{pair == 1U ? Type::signed_int : Type::unsigned_int, 2} : d.take_type();
  Decoder::require(step.type.size <= 4);
  step.variant = variant;
  step.run = combine_parts;
  d.bind(2);
  return true;
}

/// The `components` parts of `in[0]` times as many bytes of `in[1]`, from byte `variant` on.
void add_products(Warp& warp, const Step& step, Mask lanes) {
  const unsigned size = 4 / step.components;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    std::int64_t sum = warp.in(step.in[2]).low[lane];
    for (unsigned i = 0; i < step.components; ++i) {
      sum += number_in(warp.in(step.in[0]).low[lane] >> 8 * size * i, size, step.type) *
             number_in(warp.in(step.in[1]).low[lane] >> 8 * (step.variant + i), 1, step.from);
    }
    return sum;
  });
}

}  // namespace

bool decode_packed(Decoder& d) {
  if (d.on_floats()) return false;
  const std::string_view name = d.name();
  Step& step = d.step;
  constexpr std::string_view on_parts[] = {"add", "sub", "min", "max"};
  if (const auto* found = std::ranges::find(on_parts, name); found != std::end(on_parts))
    return decode_parts(d, static_cast<std::uint8_t>(found - on_parts));
  if (name != "dp4a" && name != "dp2a") return false;
  step = {.run = add_products, .type = d.take_type(), .from = d.take_type()};
  step.components = name == "dp4a" ? 4 : 2;
  if (name == "dp2a") step.variant = 2 * d.take_one({"lo", "hi"});
  d.bind(3);
  return true;
}

}  // namespace dim3viz::sim
