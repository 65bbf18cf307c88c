#include "launch/notation.h"

#include <doctest/doctest.h>

#include <stdexcept>

#include "launch/arch.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a size reads the same however it is typed") {
  for (const std::string text :
       {"16,8",       "16x8",     "16X8",       "16 x 8",     "16×8",
        "16 × 8",     "16*8",     "16 8",       " 16, 8 ",    "(16, 8)",
        "(16, 8, 1)", "[16,8,1]", "{16, 8}",    "dim3(16,8)", "dim3 block(16, 8);",
        "16u, 8U",    "16,8\r\n", "16,\u00a08", "16;8",       "+16,8"}) {
    CAPTURE(text);
    CHECK(parse_dim3(text) == Dim3(16, 8, 1));
  }
  CHECK(parse_dim3("10x20x30") == Dim3(10, 20, 30));
  CHECK(parse_dim3("5,0") == Dim3(5, 0, 1));
  CHECK(parse_dim3("4294967295") == Dim3(4294967295U, 1, 1));
  CHECK(parse_index("7") == Dim3(7, 0, 0));
  CHECK(parse_size("5000000000") == Size3(5000000000, 1, 1));
}

TEST_CASE("a bad size is refused with its cause") {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"-4", "negative"},
           {"16,-1", "negative"},
           {"−4", "negative"},
           {"2.5", "decimal point"},
           {"1.024", "decimal point"},
           {"1,024", "ambiguous"},
           {"1 000 000", "ambiguous"},
           {"0x10", "ambiguous"},
           {"4294967296", "too large"},
           {"99999999999999999999999", "too large"},
           {"1,2,3,4", "more than three"},
           {"", "whole numbers"},
           {"16x", "whole numbers"},
           {"16,,8", "whole numbers"},
           {"(16,8", "whole numbers"},
           {"abc", "whole numbers"},
           {"1e3", "whole numbers"},
           {std::string(100000, '1'), "too long"}}) {
    INFO(text.substr(0, 30));
    CHECK_THROWS_WITH_AS(parse_dim3(text), doctest::Contains(cause), std::invalid_argument);
  }
  CHECK_THROWS_WITH(parse_block("65536,65536"), doctest::Contains("too large"));
  CHECK_THROWS_WITH(parse_size("5,0"), doctest::Contains("zero"));
  CHECK_THROWS_WITH(parse_size("9223372036854775808,9223372036854775808,4"),
                    doctest::Contains("too large"));
  CHECK_THROWS_WITH(parse_unsigned("49,152"), doctest::Contains("not one number"));
}

TEST_CASE("what is printed can be typed back") {
  Random random(3);
  for (int round = 0; round < 300; ++round) {
    const Dim3 size = random.size(Dim3(4294967295U));
    CHECK(parse_dim3(shape(size)) == size);
    CHECK(parse_dim3(tuple(size)) == size);
  }
}

TEST_CASE("an architecture is found by any of its names") {
  for (const char* name : {"sm_90", "SM90", "sm_90a", "compute_90", "90", "9.0", " cc 9.0 "})
    CHECK(parse_arch(name).capability == 90);
  CHECK(parse_arch("12.0").capability == 120);
  CHECK(parse_arch("sm_12").capability == 12);
  CHECK_THROWS_WITH(parse_arch("sm_91"), doctest::Contains("sm_89, sm_90"));
}

}  // namespace
}  // namespace dim3viz::test
