#include "profile/activity_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "launch/gpu_model.h"
#include "profile/measured_waits.h"

namespace dim3viz::profiled {
namespace {

using timed::none;
using timed::Span;

/// Each further process's streams are shown with this much added to their numbers.
constexpr std::uint64_t streams_per_process = 1000;

/// Older profilers round starts and durations to this many nanoseconds, each by itself.
constexpr double rounding = 1000;

bool encloses(const Span& outer, const Span& inner) {
  return inner.start >= outer.start &&
         (inner.end <= outer.end || (inner.start < outer.end && inner.end <= outer.end + rounding));
}

/// As `parse_gpu` reads it, or empty if it is no GPU of NVIDIA's.
std::string gpu_text(const DeviceFacts& device) {
  if (device.sms < 1 || device.sms > 1024 || device.capability < 10) return "";
  std::string name = device.name.substr(0, 100);
  std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return print_gpu({name.empty() ? "GPU" : name, device.sms, arch_for(device.capability)});
}

}  // namespace

void count_spans(Span::Kind kind, std::uint64_t number, recorded::Counts& counts) {
  if (kind == Span::kernel) counts.launches += number;
  if (kind == Span::copy) counts.copies += number;
  if (kind == Span::memset) counts.memsets += number;
}

std::uint32_t ActivityBuilder::name(const std::string& text) {
  const auto [place, fresh] = names_.try_emplace(text, names_.size());
  if (fresh) activity_.names.push_back(text);
  return place->second;
}

std::uint32_t ActivityBuilder::track(const TrackKey& key) {
  return tracks_.try_emplace(key, tracks_.size()).first->second;
}

std::uint32_t ActivityBuilder::thread(std::uint32_t process, std::uint64_t number) {
  return track({false, process, 0, number});
}

std::uint32_t ActivityBuilder::stream(std::uint32_t process, unsigned device,
                                      std::uint64_t number) {
  return track({true, process, device, number});
}

std::uint32_t ActivityBuilder::shape(const Launch& launch) {
  const Dim3 grid = launch.grid, block = launch.block;
  if (launch.blocks() == 0 || product(block) == 0 || product(block) > 1024) return none;
  const auto [place, fresh] = shapes_.try_emplace(
      {grid.x, grid.y, grid.z, block.x, block.y, block.z, launch.shared, launch.regs},
      shapes_.size());
  if (fresh) {
    activity_.shapes.push_back({.launch = launch});
    // It ran, so it must have asked for whatever it has beyond the usual limit.
    activity_.shapes.back().launch.opt_in = launch.shared > arch_for(70).shared_per_block();
  }
  return place->second;
}

void ActivityBuilder::add(Span span, Interval when, Correlation correlation,
                          std::uint32_t operation) {
  span.parent = none;
  entries_.push_back(
      {span, when, correlation, operation, static_cast<std::uint32_t>(entries_.size())});
}

void ActivityBuilder::mark_default_stream(std::uint32_t process, std::uint64_t number) {
  default_streams_.emplace_back(process, number);
}

/// A double cannot hold the nanoseconds since 1970, so times are counted from the middle of the
/// run. Profilers have also dated single events to 1970, which would shrink all others to nothing.
void ActivityBuilder::set_times() {
  constexpr std::int64_t farthest = std::chrono::nanoseconds(std::chrono::days(100)).count();
  if (entries_.empty()) return;
  const auto middle = entries_.begin() + std::ssize(entries_) / 2;
  std::ranges::nth_element(entries_, middle, {}, [](const Entry& each) { return each.when.start; });
  const std::int64_t zero = middle->when.start;
  const std::size_t strays = std::erase_if(entries_, [&](const Entry& entry) {
    const bool is_stray = entry.when.start - zero < -farthest || entry.when.end - zero > farthest;
    if (is_stray) count_spans(entry.span.kind, 1, strays_);
    return is_stray;
  });
  if (strays > 0)
    activity_.notes.push_back(
        fmt::format("Left out for impossible times: {}.", counted(strays, "event")));
  for (Entry& entry : entries_) {
    entry.span.start = static_cast<double>(entry.when.start - zero);
    entry.span.end = static_cast<double>(entry.when.end - zero);
  }
}

/// What encloses a span, or has submitted it, comes first even if they start together.
void ActivityBuilder::sort_entries() {
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    const Span& span = entry.span;
    const bool on_host = span.on_host();
    return std::tuple(span.start, !on_host, on_host ? -span.end : span.end,
                      span.kind != Span::range, entry.arrival);
  });
}

/// Some versions of PyTorch give one thread different numbers in its operators and in its calls,
/// and some leave out the calls that launch Triton's kernels.
void ActivityBuilder::follow_operations() {
  std::unordered_map<std::uint32_t, std::uint32_t> ranges;
  std::vector<bool> has_ranges(tracks_.size());
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (entry.span.kind != Span::range) continue;
    has_ranges[entry.span.track] = true;
    if (entry.operation != 0) ranges.try_emplace(entry.operation, i);
  }
  for (Entry& entry : entries_) {
    Span& span = entry.span;
    // Others repeat the correlation where the operator's number should be.
    if (span.kind == Span::range || entry.operation == entry.correlation) continue;
    const auto found = ranges.find(entry.operation);
    if (found == ranges.end()) continue;
    const Span& range = entries_[found->second].span;
    if (span.kind != Span::call) {
      if (range.start <= span.start) span.parent = found->second;
    } else if (!has_ranges[span.track] && encloses(range, span)) {
      span.track = range.track;
    }
  }
}

void ActivityBuilder::link_calls() {
  std::vector<std::pair<Correlation, std::uint32_t>> calls;
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].span.kind == Span::call && entries_[i].correlation != 0)
      calls.emplace_back(entries_[i].correlation, i);
  }
  std::ranges::sort(calls);
  std::set<std::uint32_t> graph_calls;
  for (Entry& entry : entries_) {
    if (entry.span.on_host()) continue;
    const auto call = std::ranges::lower_bound(calls, std::pair(entry.correlation, 0U));
    if (call == calls.end() || call->first != entry.correlation) continue;
    entry.span.parent = call->second;
    if (activity_.names[entries_[call->second].span.name].ends_with("GraphLaunch"))
      graph_calls.insert(call->second);
  }
  for (const std::uint32_t call : graph_calls) activity_.graphs.push_back({call, false});
}

void ActivityBuilder::nest_ranges() {
  std::vector<std::vector<std::uint32_t>> open_ranges(tracks_.size());
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    Span& span = entries_[i].span;
    if (!span.on_host()) continue;
    std::vector<std::uint32_t>& open = open_ranges[span.track];
    while (!open.empty() && !encloses(entries_[open.back()].span, span)) open.pop_back();
    if (!open.empty()) span.parent = open.back();
    if (span.kind == Span::range) open.push_back(i);
  }
}

/// Threads come before streams, and a track with no span is left out.
void ActivityBuilder::list_tracks() {
  std::vector<std::uint32_t> places(tracks_.size(), none);
  for (const Span& span : activity_.spans) places[span.track] = 0;
  std::ranges::sort(default_streams_);
  std::set<std::uint32_t> processes;
  for (const auto& [key, index] : tracks_) {
    if (places[index] == none) continue;
    places[index] = static_cast<std::uint32_t>(activity_.tracks.size());
    const auto [is_stream, process, device, number] = key;
    timed::Track& added = activity_.tracks.emplace_back();
    added.number = number;
    added.device = device;
    if (!is_stream) continue;
    added.kind = std::ranges::binary_search(default_streams_, std::pair(process, number))
                     ? timed::Track::default_stream
                     : timed::Track::stream;
    processes.insert(process);
    added.number += (processes.size() - 1) * streams_per_process;
  }
  for (Span& span : activity_.spans) span.track = places[span.track];
  if (processes.size() > 1) {
    activity_.notes.push_back(
        fmt::format("{} processes used the GPU. The second one's streams have {} added to their "
                    "numbers, and so on.",
                    processes.size(), streams_per_process));
  }
}

void ActivityBuilder::name_gpu() {
  std::set<std::string> used;
  for (const timed::Track& each : activity_.tracks) {
    const auto device = devices_.find(each.device);
    if (each.kind != timed::Track::thread)
      used.insert(device == devices_.end() ? "" : gpu_text(device->second));
  }
  if (used.empty() && !devices_.empty()) used.insert(gpu_text(devices_.begin()->second));
  if (used.size() == 1) activity_.gpu = *used.begin();
  if (used.size() > 1)
    activity_.notes.emplace_back("GPUs of different kinds were used, so none of them is named.");
}

Recording ActivityBuilder::finish(Activity::Origin origin, Progress& progress) {
  activity_.origin = origin;
  for (const auto step : {&ActivityBuilder::set_times, &ActivityBuilder::sort_entries,
                          &ActivityBuilder::follow_operations, &ActivityBuilder::link_calls,
                          &ActivityBuilder::nest_ranges}) {
    progress.check();
    (this->*step)();
  }

  Recording recording{.counts = strays_};
  std::vector<Correlation> correlations;
  correlations.reserve(entries_.size());
  activity_.spans.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    Span& span = activity_.spans.emplace_back(entry.span);
    span.start = (span.start - entries_.front().span.start) / 1000;
    span.end = (span.end - entries_.front().span.start) / 1000;
    correlations.push_back(entry.correlation);
    count_spans(span.kind, 1, recording.counts);
  }
  entries_ = std::vector<Entry>();

  StreamTracks streams;
  for (const auto& [key, index] : tracks_) {
    const auto [is_stream, process, device, number] = key;
    if (is_stream) streams[{process, number}] = index;
  }
  progress.check();
  activity_.waits = find_waits(activity_, correlations, streams, stated_);
  list_tracks();
  name_gpu();
  recording.gpu = activity_.gpu;
  recording.races_checked = false;
  recording.measured = std::move(activity_);
  return recording;
}

}  // namespace dim3viz::profiled
