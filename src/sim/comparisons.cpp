#include <functional>

#include "sim/floats.h"
#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// A comparison's `variant` is the set of these for which it holds. Its `number` stands for true.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

/// For results of at most 32 bits.
template <class T>
void compare(Warp& warp, const Step& step, Mask lanes) {
  const Row &left = warp.in(step.in[0]), &right = warp.in(step.in[1]);
  const auto result = [&](Relation relation) {
    return ones_if((step.variant & relation) != 0) & static_cast<std::uint32_t>(step.number);
  };
  const std::uint32_t otherwise = result(std::is_integral_v<T> ? equal : unordered);
  const std::uint32_t if_less = result(less) ^ otherwise, if_equal = result(equal) ^ otherwise,
                      if_greater = result(greater) ^ otherwise;
  fill_at_once(warp.out(step.out[0]), lanes | step.spare_lanes, [&](unsigned lane) {
    const T a = left.as<T>(lane), b = right.as<T>(lane);
    const std::uint32_t unequal =
        otherwise ^ (ones_if(a < b) & if_less) ^ (ones_if(a > b) & if_greater);
    return std::is_integral_v<T> ? unequal : unequal ^ (ones_if(a == b) & if_equal);
  });
}

void compare_floats(Warp& warp, const Step& step, Mask lanes) {
  const auto part = [&](unsigned lane, unsigned shift) {
    const auto at = [&](int i) {
      const double value = decode(warp.in(step.in[i])[lane] >> shift, step.type);
      return step.flush ? flushed(value, step.type) : value;
    };
    const double a = at(0), b = at(1);
    const Relation relation = a < b ? less : a == b ? equal : a > b ? greater : unordered;
    return (step.variant & relation) != 0 ? step.number : 0;
  };
  for (const unsigned lane : Lanes{lanes}) {
    const Word low = part(lane, 0), high = step.type.pair ? part(lane, 16) : 0;
    warp.out(step.out[1]).set(lane, high);
    warp.out(step.out[0]).set(lane, step.type.pair ? (low & 0xffffU) | high << 16U : low);
  }
}

/// The usual `setp`, which tests for one relation or for its opposite, has a handler of its own.
template <class T>
Handler predicate_handler(const Step& step) {
  const unsigned all =
      std::is_integral_v<T> ? less | equal | greater : less | equal | greater | unordered;
  const auto either_way = [&]<class Test>(Relation relation, Test) -> Handler {
    if (step.variant == relation)
      return at_once<T>([](T a, T b) { return ones_if(Test{}(a, b)) & 1U; });
    if (step.variant == (all ^ relation))
      return at_once<T>([](T a, T b) { return ~ones_if(Test{}(a, b)) & 1U; });
    return nullptr;
  };
  for (const Handler handler : {either_way(less, std::less{}), either_way(equal, std::equal_to{}),
                                either_way(greater, std::greater{})}) {
    if (handler != nullptr && step.number == 1) return handler;
  }
  return vectorised<compare<T>>();
}

Handler comparison_handler(const Step& step) {
  if (step.type.is_integer() && step.type.size == 4) {
    return step.type.kind == Type::signed_int ? predicate_handler<std::int32_t>(step)
                                              : predicate_handler<std::uint32_t>(step);
  }
  if (step.type == ptx::f32 && !step.flush) return predicate_handler<float>(step);
  if (step.type == ptx::f64) return vectorised<compare<double>>();
  if (step.type.is_float()) return compare_floats;
  return with_integer(step.type, [](auto zero) { return vectorised<compare<decltype(zero)>>(); });
}

void test_class(Warp& warp, const Step& step, Mask lanes) {
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const double value = decode(warp.in(step.in[0])[lane], step.type);
    const bool subnormal = value != 0 && flushed(value, step.type) == 0;
    return std::array{std::isfinite(value),
                      std::isinf(value),
                      !std::isnan(value),
                      std::isnan(value),
                      std::isfinite(value) && !subnormal,
                      subnormal}[step.variant];
  });
}

/// `setp` with `p|q`: the comparison `in[0]` and its opposite, each joined with `in[1]`.
void give_both_ways(Warp& warp, const Step& step, Mask lanes) {
  const Mask holds = where(warp.in(step.in[0]), lanes), other = where(warp.in(step.in[1]), lanes);
  for (const unsigned i : {0U, 1U}) {
    const Mask own = i == 0 ? holds : ~holds;
    const Mask result = std::array{own & other, own | other, own ^ other}[step.variant];
    fill(warp.out(step.out[i]), lanes, [&](unsigned lane) { return has(result, lane); });
  }
}

}  // namespace

std::uint8_t take_relations(Decoder& d) {
  if (const auto which = d.take_any({"lo", "ls", "hi", "hs"}))
    return std::array<std::uint8_t, 4>{less, less | equal, greater, greater | equal}[*which];
  // Each name's place in this list, counted from 1, is its set.
  return 1 + d.take_one({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                         "gtu", "neu", "geu"});
}

bool decode_comparison(Decoder& d) {
  Step& step = d.step;
  if (d.name() == "testp") {
    step = {.run = test_class, .type = d.take_type()};
    step.variant =
        d.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    d.bind(1);
    return true;
  }
  if (d.name() != "setp" && d.name() != "set") return false;
  step.number = 1;
  if (d.name() == "set") {
    const Type result = d.take_type();
    step.number = result.is_float() ? encode(1, result) : ~Word{0};
  }
  step.type = d.take_type();
  step.variant = take_relations(d);
  step.flush = d.take("ftz");
  step.run = comparison_handler(step);
  step.in = {d.source(1, step.type), d.source(2, step.type), -1, -1};
  const auto results = d.parts(0);
  if (results.size() == 2 && !step.type.pair) {
    const auto logic = d.take_any({"and", "or", "xor"});
    step.out[1] = d.context.spare(Context::sink);
    step = {.run = give_both_ways,
            .out = {d.destination(results[0]), d.destination(results[1]), -1, -1},
            .in = {d.prepare(step), logic ? d.source(3) : -1, -1, -1},
            .variant = static_cast<std::uint8_t>(logic.value_or(1))};
    return true;
  }
  const bool both = results.size() == 2;
  Decoder::require(results.size() == 1 || both);
  step.out[1] = both ? d.destination(results[1]) : d.context.spare(Context::sink);
  if (const auto logic = d.take_any({"and", "or", "xor"})) {
    Decoder::require(d.name() == "setp" && !both);
    const Slot compared = d.prepare(step);
    step = logic_step(*logic);
    step.in = {compared, d.source(3), -1, -1};
  }
  step.out[0] = d.destination(results[0]);
  return true;
}

}  // namespace dim3viz::sim
