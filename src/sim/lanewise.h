#pragma once

#include <type_traits>

#include "sim/decoder.h"
#include "sim/warp.h"

namespace dim3viz::sim {

/// The handler that applies a function of one to four `T`s in each lane.
template <class T, class Function>
Handler lanewise(Function /*function*/) {
  return [](Warp& warp, const Step& step, Mask lanes) {
    const Row &a = warp.in(step.in[0]), &b = warp.in(step.in[1]), &c = warp.in(step.in[2]),
              &d = warp.in(step.in[3]);
    fill(warp.out(step.out[0]), lanes, [&](unsigned lane) -> std::uint64_t {
      const auto at = [&](const Row& row) { return static_cast<T>(row[lane]); };
      if constexpr (std::is_invocable_v<Function, T>) {
        return Function{}(at(a));
      } else if constexpr (std::is_invocable_v<Function, T, T>) {
        return Function{}(at(a), at(b));
      } else if constexpr (std::is_invocable_v<Function, T, T, T>) {
        return Function{}(at(a), at(b), at(c));
      } else {
        return Function{}(at(a), at(b), at(c), at(d));
      }
    });
  };
}

/// Calls `choose` with a zero of the C++ type for an integer of 16, 32 or 64 bits.
template <class Choose>
Handler with_integer(Type type, const Choose& choose) {
  Decoder::require(type.is_integer() && type.size >= 2);
  const bool is_signed = type.kind == Type::signed_int;
  if (type.size == 2) return is_signed ? choose(std::int16_t{}) : choose(std::uint16_t{});
  if (type.size == 4) return is_signed ? choose(std::int32_t{}) : choose(std::uint32_t{});
  return is_signed ? choose(std::int64_t{}) : choose(std::uint64_t{});
}

/// Makes the step `function` of `sources` operands, each of the instruction's integer type.
template <class Function>
bool typed(Decoder& decoder, unsigned sources, Function function) {
  decoder.step.type = decoder.take_type();
  decoder.bind(sources);
  decoder.step.run = with_integer(decoder.step.type,
                                  [&](auto zero) { return lanewise<decltype(zero)>(function); });
  return true;
}

/// As `typed`, for a function that takes `T`s whatever the type: the low bits of a sum, say, do not
/// depend on the high ones.
template <class T = std::uint64_t, class Function>
bool untyped(Decoder& decoder, unsigned sources, Function function) {
  decoder.step.type = decoder.take_type();
  Decoder::require(decoder.step.type.size <= sizeof(T));
  decoder.bind(sources);
  decoder.step.run = lanewise<T>(function);
  return true;
}

template <class T>
inline constexpr unsigned width = 8 * sizeof(T);

}  // namespace dim3viz::sim
