#include "guess/soundings.h"

namespace dim3viz {
namespace {

class Sounder : public sim::Observer {
 public:
  explicit Sounder(std::size_t regions) : found(regions) {}

  void accessed(const sim::Access& access) override {
    constexpr std::size_t most_places = 1U << 13U;
    if (access.space == sim::Space::shared) return;
    for (const unsigned lane : sim::Lanes{access.lanes}) {
      if (access.regions[lane] >= found.size()) continue;
      Sounding& region = found[access.regions[lane]];
      const std::uint64_t place = access.offsets[lane];
      region.lowest = std::min(region.lowest, place);
      region.end = std::max(region.end, place + access.size);
      region.read |= access.kind != sim::Access::store;
      region.written |= access.kind != sim::Access::load;
      region.only_atomics &= access.kind == sim::Access::atomic;
      if (access.kind == sim::Access::store)
        region.lowest_written = std::min(region.lowest_written, place);
      if (region.places.size() < most_places) region.places.push_back(access.offsets[lane]);
    }
  }

  Soundings found;
};

}  // namespace

void Sounding::add(const Sounding& other) {
  lowest = std::min(lowest, other.lowest);
  end = std::max(end, other.end);
  lowest_written = std::min(lowest_written, other.lowest_written);
  read |= other.read;
  written |= other.written;
  only_atomics &= other.only_atomics;
}

std::optional<Soundings> sound_blocks(const sim::Program& program, DeviceState& state,
                                      const sim::Configuration& configuration, Progress& progress) {
  Sounder sounder(state.device.memory.regions().size());
  sim::Configuration unfinished = configuration;
  unfinished.finish = false;
  const sim::Outcome outcome = state.device.launch(
      program, unfinished, state.parameters,
      [&](sim::Block& worker) { worker.observers = {&sounder}; }, progress);
  if (!outcome.finished) return std::nullopt;
  return std::move(sounder.found);
}

}  // namespace dim3viz
