#include "profile/measured_waits.h"

#include <algorithm>

namespace dim3viz::profiled {
namespace {

using timed::none;
using timed::Span;
using timed::Wait;

/// Spans in the order of their correlations.
using Submissions = std::vector<std::pair<Correlation, std::uint32_t>>;

enum class Waiting : std::uint8_t {
  never,
  for_device,
  for_one_stream,
  to_free,
  to_copy,
  if_pageable
};

Waiting waiting_of(std::string_view call) {
  const auto has = [&](std::string_view part) { return call.find(part) != std::string_view::npos; };
  if (has("DeviceSynchronize") || has("CtxSynchronize") || has("ThreadSynchronize"))
    return Waiting::for_device;
  if (has("Synchronize")) return Waiting::for_one_stream;
  if (has("Memcpy")) return has("Async") ? Waiting::if_pageable : Waiting::to_copy;
  return has("Free") && !has("Async") ? Waiting::to_free : Waiting::never;
}

class WaitFinder {
 public:
  WaitFinder(const Activity& activity, std::span<const Correlation> correlations,
             const StreamTracks& streams)
      : spans_(activity.spans), correlations_(correlations), streams_(streams) {
    for (const std::string& name : activity.names) waiting_.push_back(waiting_of(name));
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      const Span& span = spans_[i];
      if (correlations[i] == 0) continue;
      if (span.kind == Span::call && waiting_[span.name] != Waiting::never)
        waiting_calls_.emplace_back(correlations[i], i);
      if (span.on_host()) continue;
      by_track_[span.track].emplace_back(correlations[i], i);
      by_end_.push_back(i);
    }
    std::ranges::sort(waiting_calls_);
    for (auto& [track, work] : by_track_) std::ranges::sort(work);
    std::ranges::stable_sort(by_end_, {}, [&](std::uint32_t i) { return spans_[i].end; });
  }

  std::vector<Wait> find(std::span<const StatedWait> stated) {
    std::vector<Correlation> explained;
    for (const StatedWait& wait : stated) {
      add_stated(wait);
      explained.push_back(wait.call);
    }
    std::ranges::sort(explained);
    for (const auto& [correlation, call] : waiting_calls_) {
      if (!std::ranges::binary_search(explained, correlation)) add_synchronisation(call);
    }
    for (const std::uint32_t work : by_end_) add_blocking_copy(work);
    std::ranges::sort(waits_, {}, [](const Wait& w) { return std::pair(w.later, w.earlier); });
    waits_.erase(std::unique(waits_.begin(), waits_.end()), waits_.end());
    return std::move(waits_);
  }

 private:
  const Submissions& work_of(Correlation call, std::uint64_t stream) {
    const auto track = streams_.find({static_cast<std::uint32_t>(call >> 32U), stream});
    return by_track_[track == streams_.end() ? none : track->second];
  }

  void add_stated(const StatedWait& wait) {
    const Submissions& awaited = work_of(wait.call, wait.awaited_stream);
    const auto after = std::ranges::lower_bound(awaited, std::pair(wait.awaited_before, 0U));
    if (after == awaited.begin() || wait.waiting_stream == wait.awaited_stream) return;
    const Submissions& waiting =
        wait.waiting_stream ? work_of(wait.call, *wait.waiting_stream) : waiting_calls_;
    const auto later = std::ranges::lower_bound(waiting, std::pair(wait.call, 0U));
    if (later == waiting.end() || (!wait.waiting_stream && later->first != wait.call)) return;
    waits_.push_back({std::prev(after)->second, later->second,
                      wait.waiting_stream ? Wait::event : Wait::synchronisation});
  }

  void add_synchronisation(std::uint32_t index) {
    // Looking further back could take quadratic time.
    constexpr int most_candidates = 64;
    const Span& call = spans_[index];
    const Waiting waiting = waiting_[call.name];
    if (waiting == Waiting::to_copy || waiting == Waiting::if_pageable) return;
    auto place = std::ranges::upper_bound(by_end_, call.end, {},
                                          [&](std::uint32_t i) { return spans_[i].end; });
    std::uint32_t last = none;
    for (int left = most_candidates; left > 0 && place != by_end_.begin(); --left) {
      const std::uint32_t work = *--place;
      if (spans_[work].end <= call.start) break;
      if (correlations_[work] >> 32U != correlations_[index] >> 32U ||
          correlations_[work] > correlations_[index])
        continue;
      if (last == none) last = work;
      if (waiting == Waiting::for_one_stream && spans_[work].track != spans_[last].track) return;
    }
    if (last != none)
      waits_.push_back(
          {last, index, waiting == Waiting::to_free ? Wait::hidden : Wait::synchronisation});
  }

  /// A small copy from pageable memory is only staged by its call, and ends after that.
  void add_blocking_copy(std::uint32_t index) {
    const Span& copy = spans_[index];
    if (copy.kind != Span::copy || copy.parent == none) return;
    const Span& call = spans_[copy.parent];
    if (call.kind != Span::call || copy.end > call.end ||
        copy.direction == timed::Direction::within_device)
      return;
    if (waiting_[call.name] == Waiting::to_copy)
      waits_.push_back({index, copy.parent, Wait::hidden});
    if (waiting_[call.name] == Waiting::if_pageable && copy.pageable)
      waits_.push_back({index, copy.parent, Wait::pageable});
  }

  const std::vector<Span>& spans_;
  std::span<const Correlation> correlations_;
  const StreamTracks& streams_;
  std::vector<Waiting> waiting_;  ///< For each name.
  Submissions waiting_calls_;
  std::map<std::uint32_t, Submissions> by_track_;
  std::vector<std::uint32_t> by_end_;  ///< The GPU's work.
  std::vector<Wait> waits_;
};

}  // namespace

std::vector<Wait> find_waits(const Activity& activity, std::span<const Correlation> correlations,
                             const StreamTracks& streams, std::span<const StatedWait> stated) {
  return WaitFinder(activity, correlations, streams).find(stated);
}

}  // namespace dim3viz::profiled
