#include "timing/summary.h"

#include <doctest/doctest.h>

#include "tests/support/random.h"
#include "timing/short_name.h"

namespace dim3viz::test {
namespace {

TEST_CASE("summary: the busy time is that of the microseconds in which anything runs") {
  Random random(3);
  for (int round = 0; round < 50; ++round) {
    Activity activity{.names = {"a", "b", "c"}, .tracks = {{.kind = timed::Track::stream}}};
    std::vector<bool> busy(400);
    std::array<double, 3> times{};
    for (unsigned start = 5; start < 300; start += random.between(0, 30)) {
      const unsigned end = start + random.between(1, 40), name = random.between(0, 2);
      activity.spans.push_back(
          {.start = 1.0 * start, .end = 1.0 * end, .name = name, .kind = timed::Span::kernel});
      std::fill(busy.begin() + start, busy.begin() + end, true);
      times.at(name) += end - start;
    }
    const timed::Summary summary = timed::summarise(activity);
    CHECK(summary.devices.at(0).busy == std::count(busy.begin(), busy.end(), true));
    CHECK(summary.devices.at(0).elapsed ==
          busy.rend() - std::find(busy.rbegin(), busy.rend(), true) - 5);
    CHECK(summary.kernels.at(0).time == std::ranges::max(times));
    for (const timed::KernelTotal& kernel : summary.kernels)
      CHECK(kernel.time == times.at(kernel.name));
  }
}

TEST_CASE("summary: a launch with fewer blocks than half the SMs is called out") {
  Activity activity{.gpu = "T4",
                    .names = {"scale"},
                    .tracks = {{.kind = timed::Track::stream}},
                    .shapes = {{.launch = {.grid = {19, 1, 1}}}, {.launch = {.grid = {10, 2, 1}}}},
                    .spans = {{.start = 0, .end = 30, .shape = 0, .kind = timed::Span::kernel},
                              {.start = 70, .end = 80, .shape = 1, .kind = timed::Span::kernel}}};
  const timed::Summary summary = timed::summarise(activity);
  CHECK(timed::busy_sentence(summary) ==
        "The GPU was busy for 40 µs (50%) of the 80 µs from its first work to its last.");
  CHECK(timed::sparse_sentence(summary) ==
        "1 of 2 launches leaves most of the GPU idle, with fewer blocks than half of its 40 SMs. "
        "It takes 75% of the kernels' time.");
  CHECK(timed::sparse_remark(activity, summary, summary.kernels.at(0)) == "19 blocks for 40 SMs");
  activity.gpu.clear();
  CHECK(timed::sparse_sentence(timed::summarise(activity)).empty());
}

TEST_CASE("summary: long C++ names keep the part that tells kernels apart") {
  using timed::short_name;
  CHECK(short_name("saxpy") == "saxpy");
  CHECK(short_name("void shapes::fill<float, 8>(float*, int)") == "fill<float, 8>");
  CHECK(short_name("(anonymous namespace)::add(float const*)") == "add");
  CHECK(short_name("void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<"
                   "float>, std::array<char*, 1ul> >(int, at::native::FillFunctor<float>)") ==
        "vectorized_elementwise_kernel<FillFunctor>");
  CHECK(short_name("void at::elementwise_kernel<128, 2, at::gpu_kernel_impl<at::direct_copy(at::"
                   "Iterator&)::{lambda()#3}::operator()() const::{lambda(float)#1}> >(int)") ==
        "elementwise_kernel<direct_copy>");
  CHECK(short_name("void cutlass::Kernel2<cutlass_80_simt_sgemm_128x32_8x5_nn_align1>(cutlass_80_"
                   "simt_sgemm_128x32_8x5_nn_align1::Params)") ==
        "Kernel2<cutlass_80_simt_sgemm_128x32_8x5_nn_align1>");
  CHECK(short_name("void wgrad_alg0_engine<float, 128, 5, 5, 3, 3, 3, false, 512>(int)") ==
        "wgrad_alg0_engine<…>");
  CHECK(short_name(std::string(200, 'x')) == std::string(63, 'x') + "…");
}

}  // namespace
}  // namespace dim3viz::test
