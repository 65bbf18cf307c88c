#include "scene/assert_message.h"

#include <fmt/format.h>

#include "base/pattern.h"
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {

std::string why_outside(const Launch& launch, const Thread& thread) {
  const bool in_block = all(lessThan(thread.thread, launch.block));
  const Dim3 index = in_block ? thread.block : thread.thread,
             size = in_block ? launch.grid : launch.block;
  int axis = 0;
  while (index[axis] < size[axis]) ++axis;
  return fmt::format(
      "{0}Idx.{1} is {2}, which needs a {3}Dim.{1} of at least {4}, and here it is {5}",
      in_block ? "block" : "thread", axis_name(axis), index[axis], in_block ? "grid" : "block",
      std::uint64_t{index[axis]} + 1, size[axis]);
}

std::vector<Thread> asserted_threads(std::string_view message) {
  static const Pattern place(R"(^block:\s*(\[[^\]]*\])\s*,?\s*thread:\s*(\[[^\]]*\]))");
  // A web page's no-break spaces become plain ones.
  std::string text = folded(message);
  std::ranges::replace_if(text, [](char c) { return c == '\xc2' || c == '\xa0'; }, ' ');
  std::vector<Thread> threads;
  for (auto at = text.find("block:"); at != std::string::npos; at = text.find("block:", at + 1)) {
    // A pattern recurses for each character, so it is shown only a few.
    const std::string near = text.substr(at, 160);
    if (const auto match = place.first_in(near))
      threads.push_back({parse_index((*match)[1]), parse_index((*match)[2])});
  }
  return threads;
}

void require_asserted(const Launch& launch, const Thread& thread) {
  if (contains(launch, thread)) return;
  throw std::invalid_argument(fmt::format(
      "This message must come from another launch: {}. Errors surface at a later call, so run "
      "with CUDA_LAUNCH_BLOCKING=1 to see which launch failed.",
      why_outside(launch, thread)));
}

}  // namespace dim3viz
