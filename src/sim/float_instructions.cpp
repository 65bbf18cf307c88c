#include <algorithm>
#include <cmath>

#include "sim/decoder.h"
#include "sim/float_handlers.h"
#include "sim/vectorised.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

template <class Function, class Real>
Real formula(Real a, Real b, Real c) {
  if constexpr (std::is_invocable_v<Function, Real>) {
    return static_cast<Real>(Function{}(a));
  } else if constexpr (std::is_invocable_v<Function, Real, Real>) {
    return Function{}(a, b);
  } else {
    return Function{}(a, b, c);
  }
}

template <class Function, class Real>
void with_modifiers(Warp& warp, const Step& step, Mask lanes) {
  apply_formula(warp, step, lanes, formula<Function, Real>);
}

template <class Function, class Real, bool negates = true, bool flushes = false>
void on_all_lanes(Warp& warp, const Step& step, Mask lanes) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, Word>;
  const Row &a = warp.in(step.in[0]), &b = warp.in(step.in[1]), &c = warp.in(step.in[2]);
  const Bits negated = negates ? step.negated : 0;
  fill_at_once(warp.out(step.out[0]), lanes | step.spare_lanes, [&](unsigned lane) -> Bits {
    const auto tidy = [](Real value) {
      return flushes && std::abs(value) < 0x1p-126F ? std::copysign(Real{0}, value) : value;
    };
    const auto at = [&](const Row& row, unsigned i) {
      return tidy(std::bit_cast<Real>(row.as<Bits>(lane) ^ negated >> i << (8 * sizeof(Bits) - 1)));
    };
    const Real result = tidy(formula<Function>(at(a, 0), at(b, 1), at(c, 2)));
    if constexpr (sizeof(Real) == 8) return std::bit_cast<Bits>(result);
    const Bits nan = ones_if(std::isnan(result));
    return (std::bit_cast<Bits>(result) & ~nan) | nan >> 1U;
  });
}

template <class Function>
Handler handler(const Step& step, Function /*function*/) {
  const bool usual = !step.rectify && !step.saturate && step.rounding == Rounding::nearest;
  if (step.type == ptx::f32 && usual && step.flush)
    return vectorised<on_all_lanes<Function, float, true, true>>();
  const bool plain = usual && !step.flush;
  if (step.type == ptx::f32 && plain && step.negated == 0)
    return vectorised<on_all_lanes<Function, float, false>>();
  if (step.type == ptx::f32)
    return plain ? vectorised<on_all_lanes<Function, float>>() : with_modifiers<Function, float>;
  if (step.type == ptx::f64 && plain) return vectorised<on_all_lanes<Function, double>>();
  return with_modifiers<Function, double>;
}

template <class Function>
bool become(Decoder& d, unsigned sources, Function function) {
  d.bind(sources);
  d.step.run = handler(d.step, function);
  return true;
}

constexpr auto multiply_add = [](auto a, auto b, auto c) { return std::fma(a, b, c); };

/// A NaN loses to a number, and -0 is below +0.
constexpr auto smaller = [](auto a, auto b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
};
constexpr auto larger = [](auto a, auto b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
};

template <auto choose>
constexpr auto or_nan =
    [](auto a, auto b) { return std::isunordered(a, b) ? a + b : choose(a, b); };

bool decode_arithmetic(Decoder& d) {
  const std::string_view name = d.name();
  if (name != "add" && name != "sub" && name != "mul" && name != "fma" && name != "mad")
    return false;
  const auto rounding = d.take_any({"rn", "rz", "rm", "rp"});
  d.step.rounding = static_cast<Rounding>(rounding.value_or(0));
  d.step.saturate = d.take("sat");
  if (name == "fma" || name == "mad") {
    d.step.rectify = d.take("relu");
    return become(d, 3, multiply_add);
  }
  if (!rounding && !d.step.saturate) d.step.fusion = name == "mul" ? Step::product : Step::sum;
  if (name == "mul") return become(d, 2, [](auto a, auto b) { return a * b; });
  if (name == "sub") d.step.negated = bit(1);
  return become(d, 2, [](auto a, auto b) { return a + b; });
}

/// The hardware's approximations are not published. These are the exact values, rounded.
bool decode_float_function(Decoder& d) {
  const std::string_view name = d.name();
  const auto approximation = d.take_any({"approx", "full"});
  if (!approximation) d.step.rounding = static_cast<Rounding>(d.take_one({"rn", "rz", "rm", "rp"}));
  if (name == "div" && approximation == 0U) {
    // It multiplies by the reciprocal, which past 2^126 is too small to keep.
    return become(d, 2, [](auto a, auto b) {
      return std::abs(b) > 0x1p126F ? a * std::copysign(0.F, b) : a / b;
    });
  }
  if (name == "div") return become(d, 2, [](auto a, auto b) { return a / b; });
  if (name == "rcp") return become(d, 1, [](auto a) { return 1 / a; });
  if (name == "sqrt") return become(d, 1, [](auto a) { return std::sqrt(a); });
  if (name == "rsqrt") return become(d, 1, [](double a) { return 1 / std::sqrt(a); });
  if (name == "sin") return become(d, 1, [](double a) { return std::sin(a); });
  if (name == "cos") return become(d, 1, [](double a) { return std::cos(a); });
  if (name == "tanh") return become(d, 1, [](double a) { return std::tanh(a); });
  if (name == "ex2") return become(d, 1, [](double a) { return std::exp2(a); });
  if (name == "lg2") return become(d, 1, [](double a) { return std::log2(a); });
  throw NotUnderstood{};
}

}  // namespace

Handler multiply_add_handler(const Step& sum) { return handler(sum, multiply_add); }

bool decode_float(Decoder& d) {
  if (!d.on_floats()) return false;
  const std::string_view name = d.name();
  d.step.type = d.take_type();
  d.step.flush = d.take("ftz");
  if (name == "neg") return become(d, 1, [](auto a) { return -a; });
  if (name == "abs") return become(d, 1, [](auto a) { return std::abs(a); });
  if (name == "min") return d.take("NaN") ? become(d, 2, or_nan<smaller>) : become(d, 2, smaller);
  if (name == "max") return d.take("NaN") ? become(d, 2, or_nan<larger>) : become(d, 2, larger);
  if (name == "copysign") return become(d, 2, [](auto a, auto b) { return std::copysign(b, a); });
  return decode_arithmetic(d) || decode_float_function(d);
}

}  // namespace dim3viz::sim
