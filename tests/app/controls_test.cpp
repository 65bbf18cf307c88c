#include <doctest/doctest.h>

#include "app/window/log_scale.h"
#include "app/window/typed_path.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a slider's position and its value are inverses") {
  Random random(18);
  for (const LogScale scale : {LogScale{256}, LogScale{4096}, LogScale{4294967295U}}) {
    CHECK(scale.value(0, false) == 1);
    CHECK(scale.value(1, false) == scale.most);
    for (int round = 0; round < 500; ++round) {
      const unsigned value = random.size(Dim3(scale.most)).x;
      CHECK(scale.value(scale.position(value), false) == value);
      CHECK(std::has_single_bit(scale.value(random.real(), true)));
    }
  }
}

TEST_CASE("arrow keys step by one or by a power of two and stop at the ends") {
  const LogScale scale{4294967295U};
  CHECK(scale.stepped(10, true, false) == 11);
  CHECK(scale.stepped(10, true, true) == 16);
  CHECK(scale.stepped(16, false, true) == 8);
  CHECK(scale.stepped(0, true, true) == 1);
  CHECK(scale.stepped(1, false, false) == 1);
  CHECK(scale.stepped(3000000000U, true, true) == 3000000000U);
  CHECK(scale.stepped(scale.most, true, false) == scale.most);
}

TEST_CASE("a pasted path loses its quotes and gains its home") {
  setenv("HOME", "/home/me", 1);
  for (const char* text : {"/home/me/a b.nii", " '/home/me/a b.nii'\n", "\"~/a b.nii\""})
    CHECK(typed_path(text) == "/home/me/a b.nii");
  CHECK(typed_path("  ").empty());
}

}  // namespace
}  // namespace dim3viz::test
