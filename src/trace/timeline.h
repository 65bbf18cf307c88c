#pragma once

#include <unordered_map>
#include <variant>
#include "sim/block.h"
#include "trace/staging.h"

namespace dim3viz {

/// All that one block did, in order. A stretch of a line follows the accesses that it made.
struct BlockTimeline {
  using Event = std::variant<sim::Stretch, sim::Access, sim::Synchronisation>;

  static constexpr std::size_t most_events = 1U << 18U;

  std::vector<Event> events;
  /// By event: what a store or an atomic left in memory, lane after lane of all 32.
  std::unordered_map<unsigned, std::vector<std::byte>> stored;
  bool cut_short = false;
  Staging staging;
};

/// The bytes that a lane has just accessed.
std::span<const std::byte> bytes_of(const sim::Block& block, const sim::Access& access,
                                    unsigned lane);

class TimelineRecorder : public sim::Observer {
 public:
  explicit TimelineRecorder(Dim3 block) : wanted_(block) {}

  void entered(const sim::Block& block) override {
    block_ = block.grid == 0 && block.index == wanted_ ? &block : nullptr;
  }
  bool reads_patterns() const override { return block_ == nullptr; }
  bool follows_lines() const override { return block_ != nullptr; }
  void executed(const sim::Stretch& stretch) override { record(stretch); }
  void accessed(const sim::Access& access) override;
  void synchronised(const sim::Synchronisation& event) override;
  void signalled(const sim::Signal& signal) override;
  void landed(const sim::Access& store, bool at_barrier) override;

  BlockTimeline timeline;

 private:
  template <class Event>
  bool record(const Event& event) {
    if (block_ == nullptr) return false;
    timeline.cut_short = timeline.events.size() == BlockTimeline::most_events;
    if (!timeline.cut_short) timeline.events.emplace_back(event);
    return !timeline.cut_short;
  }

  Dim3 wanted_;
  StagingFollower follower_;
  const sim::Block* block_ = nullptr;  ///< While it is the one that is wanted.
};

}  // namespace dim3viz
