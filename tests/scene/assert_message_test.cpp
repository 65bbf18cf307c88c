#include "subject/apply_log.h"

#include <doctest/doctest.h>

#include <string>

namespace dim3viz::test {
namespace {

using doctest::Contains;

std::optional<Thread> selected_by(const std::string& message) {
  Scene scene{.launch = {{94, 94, 6}, {64, 1, 1}}};
  apply_log(scene, {message});
  return scene.selected;
}

TEST_CASE("an assert's thread is found wherever the message came from") {
  const std::string log =
      "Traceback (most recent call last):\n" + std::string(1000000, ' ') +
      "IndexKernel.cu:92: operator(): block: [93,2,5], thread: [63,0,0] Assertion `i` failed.\n" +
      "IndexKernel.cu:92: operator(): block: [93,2,5], thread: [1,0,0]";
  for (const std::string& message : std::vector<std::string>{
           "block: [93,2,5], thread: [63,0,0]", "Block: [93, 2, 5] Thread: [63, 0, 0]\r\n",
           "block:\u00a0[93,2,5],\r\n  thread:\u00a0[63,0,0]",
           "a.cu:9: void f(block: int): block: [93,2,5], thread: [63,0,0] Assertion failed.",
           log}) {
    CHECK(selected_by(message) == Thread{{93, 2, 5}, {63, 0, 0}});
  }
}

TEST_CASE("a message with a thread that the launch lacks is from another launch") {
  CHECK_THROWS_WITH(
      selected_by("block: [0,0,0], thread: [3,0,0]\nblock: [0,0,0], thread: [95,0,0]"),
      Contains("another launch: threadIdx.x is 95, which needs a blockDim.x of at least 96, and "
               "here it is 64"));
  CHECK_THROWS_WITH(selected_by("block: [1,1,6], thread: [0,0,0]"),
                    Contains("blockIdx.z is 6, which needs a gridDim.z of at least 7"));
  CHECK_THROWS_WITH(selected_by("CUDA error: device-side assert triggered"),
                    Contains("names no thread"));
}

}  // namespace
}  // namespace dim3viz::test
