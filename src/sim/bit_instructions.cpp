#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;
using Half = std::uint32_t;

template <class T>
auto bits(T value) {
  return static_cast<std::make_unsigned_t<T>>(value);
}

Word low_ones(Word count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

/// The distance is 32 bits wide whatever is shifted, and may exceed its width.
template <class T>
T shifted_right(T a, Half by) {
  return by >= width<T> && std::is_unsigned_v<T> ? 0 : a >> std::min(by, width<T> - 1);
}

bool decode_right_shift(Decoder& d) {
  d.step.run = with_integer(bind_typed(d, 2), [](auto zero) {
    using T = decltype(zero);
    if constexpr (sizeof(T) == 4) {
      return at_once<T>([](T a, T by) { return shifted_right(a, static_cast<Half>(by)); });
    } else {
      return lanewise<Word>([](Word a, Half by) { return shifted_right(static_cast<T>(a), by); });
    }
  });
  return true;
}

constexpr auto shifted_left = []<class T>(T a, T by) -> T {
  return (a << by % width<T>)&(static_cast<Half>(by) < width<T> ? ~T{0} : 0);
};

bool decode_funnel_shift(Decoder& d) {
  d.step.variant = 2 * d.take_one({"r", "l"}) + d.take_one({"wrap", "clamp"});
  d.take_type();
  d.bind(3);
  d.step.run = [](Warp& warp, const Step& step, Mask lanes) {
    fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
      const auto at = [&](int i) { return static_cast<Half>(warp.in(step.in[i])[lane]); };
      const Half by = step.variant % 2 == 1 ? std::min(at(2), 32U) : at(2) % 32;
      return (Word{at(1)} << 32U | at(0)) >> (step.variant >= 2 ? 32 - by : by);
    });
  };
  return true;
}

bool decode_bit_mask(Decoder& d) {
  if (d.take_one({"clamp", "wrap"}) == 0)
    return untyped<Half>(
        d, 2, [](Half start, Half length) { return low_ones(length) << std::min(start, 32U); });
  return untyped<Half>(d, 2,
                       [](Half start, Half length) { return low_ones(length % 32) << start % 32; });
}

/// `szext`: the low bits of a word, extended by their sign or by zeros.
bool decode_extension(Decoder& d) {
  constexpr auto extend = []<class T>(T a, Half count) -> Word {
    return count == 0 ? 0 : count >= 32 ? a : static_cast<T>(a << (32 - count)) >> (32 - count);
  };
  if (d.take_one({"clamp", "wrap"}) == 0) return typed(d, 2, extend);
  return typed(d, 2, [](auto a, Half count) { return decltype(extend){}(a, count % 32); });
}

constexpr auto reverse = []<class T>(T a) {
  Word result = 0;
  for (unsigned i = 0; i < width<T>; ++i) result = result << 1U | (bits(a) >> i & 1U);
  return result;
};

/// The highest bit that differs from the sign, or -1.
constexpr auto highest_bit = []<class T>(T a) {
  return static_cast<int>(std::bit_width(bits(static_cast<T>(std::cmp_less(a, 0) ? ~a : a)))) - 1;
};

constexpr auto shift_to_top = []<class T>(T a) {
  return highest_bit(a) < 0 ? -1 : static_cast<int>(width<T>) - 1 - highest_bit(a);
};

constexpr auto extract_field = []<class T>(T a, std::uint8_t start, std::uint8_t length) {
  const unsigned kept = start >= width<T> ? 0 : std::min<unsigned>(length, width<T> - start);
  const Word field = kept == 0 ? 0 : bits(a) >> start & low_ones(kept);
  const bool negative = std::is_signed_v<T> && length != 0 &&
                        (bits(a) >> std::min(start + length - 1U, width<T> - 1) & 1U) != 0;
  return negative ? field | ~low_ones(kept) : field;
};

constexpr auto insert_field = [](Word field, Word into, std::uint8_t start, std::uint8_t length) {
  if (start >= 64) return into;
  const Word place = low_ones(length) << start;
  return (into & ~place) | (field << start & place);
};

constexpr auto permute = [](Half a, Half b, Half choices) {
  Half result = 0;
  for (unsigned i = 0; i < 4; ++i, choices >>= 4U) {
    Half byte = (Word{b} << 32U | a) >> 8 * (choices & 7U) & 0xffU;
    if ((choices & 8U) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << 8 * i;
  }
  return result;
};

constexpr auto look_up = [](Half a, Half b, Half c, Half table) {
  Half result = 0;
  for (const unsigned row : Lanes{table & 0xffU})
    result |= (has(row, 2) ? a : ~a) & (has(row, 1) ? b : ~b) & (has(row, 0) ? c : ~c);
  return result;
};

/// The place of the nth set bit, counting from `start`, downwards for a negative n.
constexpr auto find_nth = [](Half mask, Half start, Half nth) {
  const bool down = static_cast<std::int32_t>(nth) < 0;
  if (nth == 0) return start < 32 && has(mask, start) ? start : ~0U;
  Half left = down ? 0 - nth : nth;
  for (Half at = start; at < 32; at += down ? ~0U : 1U) {
    if (has(mask, at) && --left == 0) return at;
  }
  return ~0U;
};

}  // namespace

Step logic_step(unsigned which, Type type) {
  const std::array handlers{bitwise(type, [](auto a, auto b) { return a & b; }),
                            bitwise(type, [](auto a, auto b) { return a | b; }),
                            bitwise(type, [](auto a, auto b) { return a ^ b; })};
  return {.run = handlers[which],
          .type = type,
          .role = std::array{Step::conjunction, Step::disjunction, Step::formula}[which]};
}

bool decode_bits(Decoder& d) {
  const std::string_view name = d.name();
  if (name == "and" || name == "or" || name == "xor") {
    d.step = logic_step(name == "and" ? 0 : name == "or" ? 1 : 2, d.take_type());
    d.bind(2);
    return true;
  }
  if (name == "not") return wrapping<Halves>(d, 1, [](auto a) { return ~a; });
  if (name == "cnot") return typed(d, 1, [](auto a) { return a == 0; });
  if (name == "shl") return wrapping(d, 2, shifted_left);
  if (name == "shr") return decode_right_shift(d);
  if (name == "shf") return decode_funnel_shift(d);
  if (name == "popc") return typed(d, 1, [](auto a) { return std::popcount(bits(a)); });
  if (name == "clz") return typed(d, 1, [](auto a) { return std::countl_zero(bits(a)); });
  if (name == "brev") return typed(d, 1, reverse);
  if (name == "bfind")
    return d.take("shiftamt") ? typed(d, 1, shift_to_top) : typed(d, 1, highest_bit);
  if (name == "bfe") return typed(d, 3, extract_field);
  if (name == "bmsk") return decode_bit_mask(d);
  if (name == "szext") return decode_extension(d);
  if (name == "bfi") return untyped(d, 4, insert_field);
  if (name == "prmt") return untyped<Half>(d, 3, permute);
  if (name == "lop3") return untyped<Half>(d, 4, look_up);
  if (name == "fns") return untyped<Half>(d, 3, find_nth);
  return false;
}

}  // namespace dim3viz::sim
