// The words for what bounds a kernel.

#include <fmt/format.h>

#include "timing/estimate.h"

namespace dim3viz {
namespace {

struct LimiterNames {
  std::string_view key, words;
};

constexpr std::array<LimiterNames, limiter_count> limiter_names{
    {{"launch", "the launch's overhead"},
     {"blocks", "starting blocks"},
     {"issue", "issuing instructions"},
     {"double", "double precision"},
     {"special", "special functions"},
     {"tensor", "the tensor cores"},
     {"shared", "shared memory"},
     {"l1", "L1 traffic"},
     {"l2", "L2 traffic"},
     {"dram", "memory traffic"},
     {"atomics", "atomics"},
     {"latency", "latency"}}};

}  // namespace

std::string_view name_of(Limiter limiter) {
  return limiter_names[static_cast<std::size_t>(limiter)].key;
}

std::string_view words_for(Limiter limiter) {
  return limiter_names[static_cast<std::size_t>(limiter)].words;
}

std::string bound_sentence(const Estimate& estimate) {
  const std::string& cause = estimate.cause;
  const unsigned line = estimate.part(estimate.bound).line;
  return line == 0 ? fmt::format("Bound by {}.", cause)
                   : fmt::format("Bound by {}, above all on line {}.", cause, line);
}

}  // namespace dim3viz
