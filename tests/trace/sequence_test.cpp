#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "tests/support/kernel_subjects.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

using doctest::Contains;

std::vector<double> random_keys(Random& random, std::size_t count) {
  std::vector<double> keys(count);
  for (double& key : keys) key = random.between(0, 999);
  return keys;
}

TEST_CASE("a launch is read as CUDA writes it") {
  const Call call =
      parse_call(" ns::add<float, 8> <<< dim3(4, 2), (16,16), 128, s >>> (out, n = 3, [1,2]) ;\r");
  CHECK(call.kernel == "ns::add<float, 8>");
  CHECK(call.launch == Launch{{4, 2, 1}, {16, 16, 1}, 128});
  CHECK(call.arguments == std::vector<std::string>{"out", "n = 3", "[1,2]"});
  CHECK(!parse_call("add").launch);
  CHECK(parse_call("add()").arguments.empty());
  for (const char* bad :
       {"", "<<<1, 2>>>", "add<<<4>>>", "add<<<4, 8", "add(a", "add(a,,b)", "add<<<1, 2>>> x"})
    CHECK_THROWS_AS(parse_call(bad), std::invalid_argument);

  Random random(61);
  for (int round = 0; round < 100; ++round) {
    const Launch launch{random.size(largest_grid), random.size(Dim3(64)),
                        random.between(0, 2) * 64};
    CHECK(parse_call(print_call("k<2>", launch)).launch == launch);
  }
}

TEST_CASE("three launches over shared buffers make a scan") {
  Random random(62);
  for (const char* mode : {"written", "optimised"}) {
    std::vector<double> values = random_keys(random, 32);
    const Subject subject = kernel_subject({{"example", "scan"},
                                            {"kernel", "scan_blocks"},
                                            {"mode", mode},
                                            {"arg", fmt::format("in=[{}]", fmt::join(values, ","))},
                                            {"then", rest_of_scan}});
    std::partial_sum(values.begin(), values.end(), values.begin());
    CHECK(final_values(subject, "out") == values);
  }
}

TEST_CASE("a later launch keeps the sizes and the arguments that it leaves out") {
  Random random(63);
  std::vector<double> keys = random_keys(random, 8);
  const Subject subject =
      kernel_subject({{"example", "bitonic"},
                      {"kernel", "bitonic_round"},
                      {"arg", fmt::format("keys=[{}]", fmt::join(keys, ","))},
                      {"then",
                       "bitonic_round(keys, 4, 2)\nbitonic_round(gap=1)\nbitonic_round(run=8, "
                       "gap=4)\nbitonic_round(gap=2)\nbitonic_round(gap=1)"}});
  std::ranges::sort(keys);
  CHECK(final_values(subject, "keys") == keys);
}

TEST_CASE("buffers that change places give what two runs give") {
  const FieldValues once{{"example", "stencil"}, {"kernel", "stencil_naive"}};
  FieldValues twice = once, again = once;
  twice["then"] = "stencil_naive(out, in)";
  again["arg"] = fmt::format("in=[{}]", fmt::join(final_values(kernel_subject(once), "out"), ","));
  const auto expected = final_values(kernel_subject(again), "out"),
             found = final_values(kernel_subject(twice), "in");
  // The ends are not written, and keep what each buffer had.
  CHECK(std::equal(found.begin() + 2, found.end() - 2, expected.begin() + 2));
}

TEST_CASE("a size makes a new buffer, and a wrong name lists the right ones") {
  const auto with = [](const char* then) {
    return kernel_subject({{"example", "saxpy"}, {"then", then}});
  };
  CHECK(final_values(with("saxpy(n, 3, y, 100:ones)"), "y2")[5] == 3 * (2 * 5 + 1) + 1);
  CHECK(final_values(with("saxpy(n, 1, y, y)"), "y")[5] == 2 * (2 * 5 + 1));
  CHECK(final_values(with("saxpy(10, 1, x+7, y)"), "y")[5] == 12 + (2 * 5 + 1));
  CHECK_THROWS_WITH(with("saxpy(n, a, z, y)"), Contains("The buffers are x, y"));
  CHECK_THROWS_WITH(with("saxpy(n, a, x, y, 1)"), Contains("one argument more"));
  CHECK_THROWS_WITH(with("saxpi"), Contains("saxpy_chunks"));
}

}  // namespace
}  // namespace dim3viz::test
