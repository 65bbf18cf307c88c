// Facts about the launch as it was asked for, its selected thread and its data.

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "views/facts/facts.h"
#include "views/parts/captions.h"

namespace dim3viz {
namespace {

/// {{block}} is all three components, and {{block x}} is one.
template <class Function>
Fact triple(std::string_view name, Function function) {
  return {name, [=](const Subject& subject, std::string_view rest) -> Answer {
            const std::optional<Size3> value = function(subject);
            if (!value) return std::nullopt;
            if (rest.empty()) return tuple(*value);
            const std::size_t axis = std::string_view("xyz").find(folded(rest));
            if (rest.size() > 1 || axis == std::string_view::npos) return std::nullopt;
            return std::to_string((*value)[static_cast<int>(axis)]);
          }};
}

template <class Function>
Fact of_launch(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) { return grouped(function(s.requested)); });
}

template <class Function>
Fact of_thread(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) {
    return s.selected ? Answer(grouped(function(s.launch, *s.selected))) : std::nullopt;
  });
}

Fact of_coverage(std::string_view name, Count Coverage::* member) {
  return plain_fact(name, [=](const Subject& s) {
    const bool counted = s.data && (s.data->mapping != Mapping::typed || s.data->census);
    return counted ? Answer(grouped(coverage(s.launch, *s.data).*member)) : std::nullopt;
  });
}

/// The scene's thread, which the launch may not have.
std::optional<Size3> named(const Subject& subject, Dim3 Thread::* member) {
  const auto& thread = subject.scene.selected;
  return thread ? std::optional<Size3>((*thread).*member) : std::nullopt;
}

}  // namespace

std::vector<Fact> launch_facts() {
  using S = const Subject&;
  using L = const Launch&;
  return {
      triple("grid", [](S s) { return s.requested.grid; }),
      triple("block", [](S s) { return s.requested.block; }),
      triple("last-block", [](S s) { return s.launch.grid - 1U; }),
      triple("last-thread", [](S s) { return s.launch.block - 1U; }),
      of_launch("blocks", [](L l) { return l.blocks(); }),
      of_launch("threads", [](L l) { return l.threads(); }),
      of_launch("threads-per-block", [](L l) { return l.threads_per_block(); }),
      of_launch("warps", [](L l) { return l.warps_per_block(); }),
      of_launch("last-warp-lanes", [](L l) { return warp_size - l.unused_lanes(); }),
      of_launch("unused-lanes", [](L l) { return l.unused_lanes(); }),
      of_launch("regs", [](L l) { return l.regs; }),
      of_launch("shared", [](L l) { return l.shared; }),
      plain_fact("lanes-used",
                 [](S s) {
                   return percent(s.launch.threads_per_block() /
                                  (static_cast<double>(s.launch.warps_per_block()) * warp_size));
                 }),

      triple("blockIdx", [](S s) { return named(s, &Thread::block); }),
      triple("threadIdx", [](S s) { return named(s, &Thread::thread); }),
      triple("global-index",
             [](S s) {
               return s.selected ? std::optional(global_index(s.launch, *s.selected))
                                 : std::nullopt;
             }),
      of_thread("id-in-block", id_in_block),
      of_thread("global-id", global_id),
      of_thread("warp", warp_of),
      of_thread("lane", lane_of),

      triple("data", [](S s) { return s.data ? std::optional(s.data->size) : std::nullopt; }),
      plain_fact(
          "elements",
          [](S s) { return s.data ? Answer(grouped(product(s.data->size))) : std::nullopt; }),
      of_coverage("working", &Coverage::working_threads),
      of_coverage("idle", &Coverage::idle_threads),
      of_coverage("halo", &Coverage::halo_threads),
      of_coverage("unreached", &Coverage::uncovered_elements),
      of_coverage("split-warps", &Coverage::split_warps),
  };
}

}  // namespace dim3viz
