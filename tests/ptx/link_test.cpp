#include <doctest/doctest.h>
#include <fmt/format.h>

#include "ptx/names.h"
#include "ptx/parser.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

/// Unit `i` of several, whose numbers all tell which unit they come from. It has the strong
/// definitions of the shared names if `defines`.
ptx::Unit numbered_unit(unsigned i, bool defines) {
  return ptx::parse_unit(fmt::format(R"(.version 8.0
.target sm_75
.address_size 64
.file 1 "unit{0}.cu"
.file 2 "both.h"
.global .u32 own = {0};
.global .u64 pointer{0} = own;
{1}
{2} .func shared_function() {{ .reg .b32 r;
.loc 2 7 0
mov.u32 r, {0}; }}
.visible .entry kernel{0}() {{ .reg .b32 r;
.loc 1 3 0
ld.global.u32 r, [own]; }}
)",
                                     i,
                                     defines ? fmt::format(".visible .global .u32 common = {};", i)
                                             : ".extern .global .u32 common;",
                                     defines ? ".visible" : ".weak"),
                         "unit.ptx");
}

TEST_CASE("linked units keep their own names apart, and share the others") {
  Random random(14);
  for (int round = 0; round < 20; ++round) {
    const unsigned count = random.between(2, 6), definer = random.between(0, count - 1);
    std::vector<ptx::Unit> units;
    units.reserve(count);
    for (unsigned i = 0; i < count; ++i) units.push_back(numbered_unit(i, i == definer));
    const ptx::Module linked = ptx::link(std::move(units));
    REQUIRE(linked.variables.size() == 2 * count + 1);
    REQUIRE(linked.functions.size() == count + 1);
    CHECK(linked.files.size() == count + 1);
    const auto initial = [&](const std::string& name) {
      REQUIRE(std::ranges::count(linked.variables, name, &ptx::Variable::name) == 1);
      return std::ranges::find(linked.variables, name, &ptx::Variable::name)->initial.at(0);
    };
    CHECK(initial("common").value == definer);
    for (const ptx::Function& function : linked.functions) {
      const ptx::Instruction& first = function.body.at(0);
      if (!function.is_kernel) {
        CHECK(first.operands.at(1).value == definer);
        CHECK(linked.files.at(first.line.file) == "both.h");
        continue;
      }
      const std::uint64_t unit = initial(first.operands.at(1).parts.at(0).name).value;
      CHECK(function.name == fmt::format("kernel{}", unit));
      CHECK(linked.files.at(first.line.file) == fmt::format("unit{}.cu", unit));
      CHECK(initial(initial(fmt::format("pointer{}", unit)).name).value == unit);
    }
  }
}

TEST_CASE("a static name is the same with and without separate compilation") {
  CHECK(ptx::demangled("__nv_static_18__6345034d_4_a_cu_m__Z2c1v") == "c1()");
  CHECK(ptx::demangled("__nv_static_18__6345034d_4_a_cu_m_s") == "s");
  CHECK(ptx::demangled("__nv_static_99_x") == "__nv_static_99_x");
}

}  // namespace
}  // namespace dim3viz::test
