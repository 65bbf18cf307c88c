#include "trace/timeline.h"

#include <algorithm>

namespace dim3viz {

std::span<const std::byte> bytes_of(const sim::Block& block, const sim::Access& access,
                                    unsigned lane) {
  const sim::Region& region = block.memory.regions()[access.regions[lane]];
  const std::span<const std::byte> whole =
      region.space == sim::Space::shared ? std::span(block.shared).subspan(region.shared_offset)
                                         : block.memory.bytes(access.regions[lane]);
  return whole.subspan(access.offsets[lane], access.size);
}

void TimelineRecorder::accessed(const sim::Access& access) {
  if (block_ != nullptr) follower_.accessed(access, timeline.staging);
  if (!record(access)) return;
  std::get<sim::Access>(timeline.events.back()).pattern = nullptr;
  if (access.kind == sim::Access::load) return;
  auto& bytes = timeline.stored[static_cast<unsigned>(timeline.events.size() - 1)];
  bytes.resize(std::size_t{warp_size} * access.size);
  for (const unsigned lane : sim::Lanes{access.lanes})
    std::ranges::copy(bytes_of(*block_, access, lane), &bytes[std::size_t{lane} * access.size]);
}

void TimelineRecorder::synchronised(const sim::Synchronisation& event) {
  if (block_ != nullptr && event.kind == sim::Synchronisation::barrier) follower_.pause(~0U);
  record(event);
}

void TimelineRecorder::signalled(const sim::Signal& signal) {
  if (block_ != nullptr && signal.kind == sim::Signal::wait) follower_.pause(1U << signal.warp);
}

void TimelineRecorder::landed(const sim::Access& store, bool at_barrier) {
  if (block_ != nullptr && !at_barrier) follower_.awaited(store);
}

}  // namespace dim3viz
