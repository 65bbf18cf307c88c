#include "scene/field_parts.h"
#include "views/latency/latency_view.h"

namespace dim3viz {
namespace {

constexpr Tab latency_tabs[] = {{"Latency"}};
constexpr std::string_view latency_options[] = {"latency", "resident-warps", "resident-blocks",
                                                "independent-loads", "arithmetic-per-load"};

std::vector<Field> latency_fields() {
  const auto shows_loop = [](const Scene& scene) { return !shows_latency_of_kernel(scene); };
  return {
      {"simple-loop", "A simple loop instead", Section::view,
       "Show the latency of the textbook's loop, and not that of the kernel",
       Toggle{OWN_MEMBER(LatencySettings, loop)}, has_kernel},
      {"resident-warps", "Resident warps", Section::view, "The warps that run the loop on one SM",
       Whole{OWN_MEMBER(LatencySettings, warps), 1, 64}, shows_loop},
      {"resident-blocks", "Resident blocks", Section::view,
       "The kernel's blocks on one SM; 0 for as many as its launch puts there",
       Whole{OWN_MEMBER(LatencySettings, blocks), 0, 32}, shows_latency_of_kernel},
      {"latency", "Latency", Section::view, "The cycles that a load from global memory takes",
       Whole{OWN_MEMBER(LatencySettings, latency), 10, 1000}},
      {"independent-loads", "Independent loads", Section::view,
       "The loads that the loop issues before it uses the first",
       Whole{OWN_MEMBER(LatencySettings, loads), 1, 8}, shows_loop},
      {"arithmetic-per-load", "Arithmetic per load", Section::view,
       "The loop's instructions that follow for each load",
       Whole{OWN_MEMBER(LatencySettings, arithmetic), 1, 64}, shows_loop},
      {"cycles", "Cycles shown", Section::view, "How many cycles the latency view shows",
       Whole{OWN_MEMBER(LatencySettings, cycles), 20, 2000}},
      {"from-cycle", "From cycle", Section::custom, "The first of them, for a kernel",
       Whole{OWN_MEMBER(LatencySettings, from), 0, 40'000}, shows_latency_of_kernel},
  };
}

Needs latency_needs(const Scene& scene) {
  const bool kernel = shows_latency_of_kernel(scene);
  return {.code = kernel, .run = kernel, .instructions = kernel};
}

Traits latency_traits(const Scene& scene) {
  return {.launch = shows_latency_of_kernel(scene),
          .mouse = Traits::Mouse::arrays,
          .callouts = Traits::Callouts::on_typed_thread,
          .strip = Section::view};
}

}  // namespace

const View latency_view{
    .name = "latency",
    .label = "Latency",
    .tabs = latency_tabs,
    .implied_by = latency_options,
    .fields = latency_fields,
    .needs = latency_needs,
    .traits = latency_traits,
    .draw = draw_latency,
};

}  // namespace dim3viz
