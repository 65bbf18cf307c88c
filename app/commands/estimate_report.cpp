#include "app/commands/estimate_report.h"

#include <fmt/format.h>

#include "timing/summary.h"

namespace dim3viz {
namespace {

/// Parts that take less than this share of the time are not listed in the text.
constexpr double least_listed_share = 0.1;

Json json_of_part(const Estimate::Part& part) {
  Json object{{"microseconds", part.microseconds}};
  if (part.line != 0) object.update({{"file", part.file}, {"line", part.line}});
  return object;
}

}  // namespace

Json json_of_estimate(const Estimate& estimate, const std::string& gpu) {
  Json object = json_of_part(estimate.part(estimate.bound));
  object.update({{"microseconds", estimate.microseconds},
                 {"gpu", gpu},
                 {"bound", name_of(estimate.bound)},
                 {"summary", bound_sentence(estimate)},
                 {"mode", name_of(estimate.unoptimised ? Mode::written : Mode::optimised)},
                 {"sampled", estimate.sampled},
                 {"fill", estimate.fill}});
  for (std::size_t i = 0; i < limiter_count; ++i)
    object["parts"][std::string(name_of(static_cast<Limiter>(i)))] =
        json_of_part(estimate.parts[i]);
  return object;
}

void print_estimate(const Estimate& estimate, const std::string& gpu) {
  print_row("Modelled",
            fmt::format("{}: {}, the time {}", gpu, timed::duration_text(estimate.microseconds),
                        basis_of(estimate)));
  print_row("", bound_sentence(estimate));
  std::multimap<double, Limiter, std::greater<>> parts;
  for (std::size_t i = 0; i < limiter_count; ++i) {
    if (estimate.parts[i].microseconds >= least_listed_share * estimate.microseconds)
      parts.emplace(estimate.parts[i].microseconds, static_cast<Limiter>(i));
  }
  std::vector<std::string> alone;
  alone.reserve(parts.size());
  for (const auto& [time, limiter] : parts)
    alone.push_back(fmt::format("{} {}", words_for(limiter), timed::duration_text(time)));
  if (alone.size() > 1) print_row("", fmt::format("Each by itself: {}", fmt::join(alone, ", ")));
}

}  // namespace dim3viz
