#pragma once

// One warp's request from a trace, as the memory view knows requests.

#include "subject/kernel_run.h"

namespace dim3viz {

WorstRequest judge_request(const sim::Access& access, const sim::Memory& memory);

/// The fields that show it in the memory view.
FieldValues open_in_memory_view(const sim::Access& access, const KernelPass& pass);

/// What one lane of an access did to one element.
struct ElementTouch {
  const sim::Access* access = nullptr;
  unsigned lane = 0, array = 0;
  std::uint64_t index = 0, bytes = 0;
  std::optional<double> value;  ///< If it wrote the element's first number.

  unsigned thread() const { return access->warp * warp_size + lane; }
};

/// Does nothing for an event that is no access.
template <class Visitor>
void for_each_touch(const BlockTimeline& timeline, unsigned event, const TracedArrays& arrays,
                    const Visitor& visit) {
  const auto* access = std::get_if<sim::Access>(&timeline.events[event]);
  if (access == nullptr) return;
  const auto stored = timeline.stored.find(event);
  for (const unsigned lane : sim::Lanes{access->lanes}) {
    const auto which = arrays.of_region(access->regions[lane]);
    if (!which) continue;
    const TracedArray& array = arrays[*which];
    array.for_each_in(
        access->offsets[lane], access->size, [&](std::uint64_t index, std::uint64_t bytes) {
          ElementTouch touch{access, lane, *which, index, bytes};
          if (stored != timeline.stored.end()) {
            touch.value = array.value_in(
                std::span(stored->second).subspan(std::size_t{lane} * access->size, access->size),
                access->offsets[lane], index);
          }
          visit(touch);
        });
  }
}

}  // namespace dim3viz
