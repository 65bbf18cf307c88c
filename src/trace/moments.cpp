#include "trace/moments.h"

#include <deque>
#include <numeric>

namespace dim3viz {
namespace {

/// One warp's stay on one line.
struct Stay {
  unsigned warp = 0, line = 0;
  sim::Mask running = 0, touching = 0;
  std::vector<unsigned> accesses;
  unsigned stretches = 0;  ///< Of the warp, when it leaves.
};

class MomentMaker {
 public:
  MomentMaker(const sim::Program& program, unsigned warps, bool keep_order)
      : program_(program),
        warps_(warps),
        keep_order_(keep_order),
        in_order_(keep_order),
        added_(warps),
        taken_(warps) {}

  void add(const sim::Stretch& stretch, unsigned /*index*/) {
    Stay& stay = stay_at(stretch.warp, stretch.line);
    stay.running |= stretch.lanes;
    stay.stretches = ++added_[stretch.warp];
  }

  void add(const sim::Access& access, unsigned index) {
    Stay& stay = stay_at(access.warp, access.line);
    stay.touching |= access.lanes;
    stay.accesses.push_back(index);
    in_order_ |= access.order != sim::Access::plain;
  }

  void add(const sim::Synchronisation& event, unsigned /*index*/) {
    if (event.kind != sim::Synchronisation::barrier) return;
    Moment barrier{.line = event.line, .barrier = true, .lanes = std::vector<sim::Mask>(warps_)};
    // Coming to the barrier is part of passing it.
    std::vector<bool> seen(warps_);
    for (std::size_t i = stays_.size(); i-- > 0;) {
      Stay& stay = stays_[i];
      if (seen[stay.warp]) continue;
      seen[stay.warp] = true;
      barrier.lanes[stay.warp] = stay.running;
      if (stay.line == event.line && stay.accesses.empty()) stay.line = 0;
    }
    flush();
    barrier.stretches = taken_ = added_;
    moments_.push_back(std::move(barrier));
    after_barrier_ = event.line;
  }

  std::vector<Moment> finish() && {
    flush();
    return std::move(moments_);
  }

 private:
  Stay& stay_at(unsigned warp, unsigned line) {
    if (stays_.empty() || stays_.back().warp != warp || stays_.back().line != line)
      stays_.push_back({warp, line});
    return stays_.back();
  }

  void take(const Stay& stay, bool fresh) {
    if (fresh) moments_.push_back({.line = stay.line, .lanes = std::vector<sim::Mask>(warps_)});
    Moment& moment = moments_.back();
    if (moment.accesses.empty() && !stay.accesses.empty()) std::ranges::fill(moment.lanes, 0);
    moment.accesses.insert(moment.accesses.end(), stay.accesses.begin(), stay.accesses.end());
    moment.lanes[stay.warp] |= moment.accesses.empty() ? stay.running : stay.touching;
    if (fresh) moment.stretches = taken_;
    moment.stretches[stay.warp] = taken_[stay.warp] = std::max(taken_[stay.warp], stay.stretches);
  }

  void flush() {
    std::erase_if(stays_, [&](const Stay& stay) {
      return stay.accesses.empty() && (stay.line == 0 || stay.line == after_barrier_);
    });
    in_order_ ? take_in_order() : take_together();
    stays_.clear();
    in_order_ = keep_order_;
  }

  void take_in_order() {
    for (const Stay& stay : stays_) take(stay, true);
  }

  /// The warps that are earliest in the source go first, so that those behind catch up.
  void take_together() {
    std::vector<std::deque<const Stay*>> queues(warps_);
    for (const Stay& stay : stays_) queues[stay.warp].push_back(&stay);
    for (std::erase(queues, std::deque<const Stay*>{}); !queues.empty();
         std::erase(queues, std::deque<const Stay*>{})) {
      const unsigned line =
          std::ranges::min_element(
              queues, {}, [&](const auto& queue) { return program_.lines[queue.front()->line]; })
              ->front()
              ->line;
      bool fresh = true;
      for (auto& queue : queues) {
        if (queue.front()->line != line) continue;
        take(*queue.front(), std::exchange(fresh, false));
        queue.pop_front();
      }
    }
  }

  const sim::Program& program_;
  unsigned warps_;
  bool keep_order_, in_order_;
  std::vector<unsigned> added_, taken_;  ///< Stretches, for each warp.
  unsigned after_barrier_ = 0;
  std::vector<Stay> stays_;  ///< Since the last barrier.
  std::vector<Moment> moments_;
};

}  // namespace

unsigned Moment::threads() const {
  return std::accumulate(lanes.begin(), lanes.end(), 0U,
                         [](unsigned sum, sim::Mask mask) { return sum + std::popcount(mask); });
}

std::vector<Moment> moments_of(const BlockTimeline& timeline, const sim::Program& program,
                               unsigned warps, bool keep_order) {
  MomentMaker maker(program, warps, keep_order);
  for (unsigned i = 0; i < timeline.events.size(); ++i)
    std::visit([&](const auto& event) { maker.add(event, i); }, timeline.events[i]);
  return std::move(maker).finish();
}

std::vector<sim::Stretch> stretches_of(const BlockTimeline& timeline, unsigned warp) {
  std::vector<sim::Stretch> joined;
  for (const BlockTimeline::Event& event : timeline.events) {
    const auto* stretch = std::get_if<sim::Stretch>(&event);
    if (stretch == nullptr || stretch->warp != warp || stretch->line == 0) continue;
    if (!joined.empty() && joined.back().line == stretch->line &&
        joined.back().lanes == stretch->lanes) {
      joined.back().instructions += stretch->instructions;
    } else {
      joined.push_back(*stretch);
    }
  }
  return joined;
}

}  // namespace dim3viz
