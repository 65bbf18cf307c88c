#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

template <class T>
Word high_product(T a, T b) {
  // Unsigned arithmetic on sign-extended operands gives a signed product's bits too.
  return static_cast<Word>(static_cast<Count>(a) * static_cast<Count>(b) >> width<T>);
}

template <class T>
Word low_24_bits(T value) {
  return extended(static_cast<Word>(value), 3, std::is_signed_v<T>);
}

/// `in[0] + in[1]` plus the carry `in[2]`, which `out[1]` takes anew; `variant` 1 subtracts.
void add_with_carry(Warp& warp, const Step& step, Mask lanes) {
  const unsigned size = step.type.size;
  for (const unsigned lane : Lanes{lanes}) {
    const Count a = extended(warp.in(step.in[0])[lane], size, false);
    const Count b =
        Count{extended(warp.in(step.in[1])[lane], size, false)} + (warp.in(step.in[2])[lane] & 1U);
    const Count result = step.variant == 1 ? a - b : a + b;
    warp.out(step.out[0]).set(lane, static_cast<Word>(result));
    warp.out(step.out[1]).set(lane, static_cast<Word>(result >> 8 * size));
  }
}

Handler product_handler(Type type, bool high) {
  if (!high) return lanewise<Word>([](Word a, Word b) { return a * b; });
  return with_integer(type, [](auto zero) {
    using T = decltype(zero);
    return lanewise<T>([](T a, T b) { return high_product(a, b); });
  });
}

bool decode_carrying(Decoder& d) {
  const std::string_view name = d.name();
  const bool takes_carry = name == "addc" || name == "subc" || name == "madc";
  if (!takes_carry && name != "add" && name != "sub" && name != "mad") return false;
  const bool gives_carry = d.take("cc");
  if (!takes_carry && !gives_carry) return false;
  Step& step = d.step;
  step.type = d.take_type();
  d.bind(name.starts_with("mad") ? 3 : 2);
  if (name.starts_with("mad")) {
    const Handler multiply = product_handler(step.type, d.take_one({"lo", "hi"}) == 1);
    step.in = {d.prepare({.run = multiply, .in = step.in}), step.in[2], -1, -1};
  }
  step.run = add_with_carry;
  step.variant = name.starts_with("sub") ? 1 : 0;
  if (takes_carry) step.in[2] = d.context.spare(Context::carry);
  step.out[1] = d.context.spare(gives_carry ? Context::carry : Context::sink);
  return true;
}

/// Most addresses are an index times a power of two, which is `2^number` here.
template <class T>
void scale_index(Warp& warp, const Step& step, Mask lanes) {
  const Row& index = warp.in(step.in[0]);
  const auto by = static_cast<unsigned>(step.number);
  fill_at_once(warp.out(step.out[0]), lanes | step.spare_lanes, [&](unsigned lane) {
    return Halves{index.low[lane] << by,
                  static_cast<std::uint32_t>(index.as<T>(lane) >> (32 - by))};
  });
}

void decode_wide_product(Decoder& d, unsigned sources) {
  const Type type = bind_typed(d, sources);
  const ptx::Operand& factor = d.operand(2);
  if (sources == 2 && type.size == 4 && factor.kind == ptx::Operand::integer &&
      std::has_single_bit(factor.value) && factor.value > 1 && factor.value < 1U << 31U) {
    d.step.number = std::countr_zero(factor.value);
    d.step.run = type.kind == Type::signed_int ? vectorised<scale_index<std::int32_t>>()
                                               : vectorised<scale_index<std::uint32_t>>();
    return;
  }
  d.step.run = with_integer(type, [](auto zero) {
    using T = decltype(zero);
    return lanewise<Word>([](Word a, Word b, Word c) {
      return static_cast<Word>(static_cast<T>(a)) * static_cast<Word>(static_cast<T>(b)) + c;
    });
  });
}

/// `mul` is `mad` with nothing to add: a source that is not bound is the constant 0.
bool decode_product(Decoder& d) {
  const unsigned sources = d.name().starts_with("mad") ? 3 : 2;
  if (d.name().ends_with("24")) {
    if (d.take_one({"lo", "hi"}) == 0)
      return typed(d, sources,
                   [](auto a, auto b, Word c) { return low_24_bits(a) * low_24_bits(b) + c; });
    return typed(d, sources, [](auto a, auto b, Word c) {
      return (low_24_bits(a) * low_24_bits(b) >> 16U) + c;
    });
  }
  const unsigned part = d.take_one({"lo", "hi", "wide"});
  if (part == 0) return wrapping(d, sources, [](auto a, auto b, auto c) { return a * b + c; });
  if (part == 1)
    return typed(d, sources, [](auto a, auto b, Word c) { return high_product(a, b) + c; });
  decode_wide_product(d, sources);
  return true;
}

[[gnu::noinline]] void report_zero_divisor(Warp& warp, Mask lanes) {
  warp.block.faults.add(
      {Code::divide_by_zero, warp.line},
      [&] {
        return warp.block.fault(
            Severity::error, warp.site(first_of(lanes)), "divides an integer by zero.",
            "A GPU goes on with a meaningless result. Test the divisor before you divide.");
      },
      std::popcount(lanes));
}

/// `variant` 1 gives the remainder. Division by zero gives all ones, as on an H100.
template <class T>
void divide(Warp& warp, const Step& step, Mask lanes) {
  const Row &left = warp.in(step.in[0]), &right = warp.in(step.in[1]);
  Mask by_zero = 0;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) -> Word {
    const T a = left.as<T>(lane), b = right.as<T>(lane);
    by_zero |= b == 0 ? bit(lane) : 0;
    if (b == 0) return ~Word{0};
    if (std::is_signed_v<T> && b == static_cast<T>(-1))
      return step.variant == 1 ? 0 : 0 - static_cast<Word>(a);
    return step.variant == 1 ? a % b : a / b;
  });
  if (by_zero != 0) report_zero_divisor(warp, by_zero);
}

bool decode_division(Decoder& d) {
  d.step.variant = d.name() == "rem" ? 1 : 0;
  d.step.run =
      with_integer(bind_typed(d, 2), [](auto zero) -> Handler { return divide<decltype(zero)>; });
  return true;
}

template <class Function>
bool decode_extreme(Decoder& d, Function function) {
  typed(d, 2, function);
  if (d.step.type.size == 4) {
    d.step.run = d.step.type.kind == Type::signed_int ? at_once<std::int32_t>(function)
                                                      : at_once<std::uint32_t>(function);
  }
  return true;
}

constexpr auto distance = [](auto a, auto b) {
  return static_cast<Word>(std::max(a, b)) - static_cast<Word>(std::min(a, b));
};

}  // namespace

bool decode_integer(Decoder& d) {
  const std::string_view name = d.name();
  if (decode_carrying(d)) return true;
  if (name == "add") return wrapping<Halves>(d, 2, [](auto a, auto b) { return a + b; });
  if (name == "sub") return wrapping<Halves>(d, 2, [](auto a, auto b) { return a - b; });
  if (name == "neg") return wrapping<Halves>(d, 1, [](auto a) { return decltype(a){} - a; });
  if (name == "mul" || name == "mad" || name == "mul24" || name == "mad24")
    return decode_product(d);
  if (name == "div" || name == "rem") return decode_division(d);
  if (name == "min") return decode_extreme(d, [](auto a, auto b) { return std::min(a, b); });
  if (name == "max") return decode_extreme(d, [](auto a, auto b) { return std::max(a, b); });
  if (name == "abs") return typed(d, 1, [](auto a) { return distance(a, decltype(a){0}); });
  if (name == "sad") return typed(d, 3, [](auto a, auto b, Word c) { return distance(a, b) + c; });
  return false;
}

}  // namespace dim3viz::sim
