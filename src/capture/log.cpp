#include "capture/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/numbers.h"
#include "capture/log_format.h"
#include "profile/activity_builder.h"
#include "ptx/names.h"

namespace dim3viz {
namespace captured {
namespace {

using profiled::correlation_of;
using timed::Span;

Span::Kind span_kind(Entry::Kind kind) {
  if (kind == Entry::kernel) return Span::kernel;
  if (kind == Entry::copy) return Span::copy;
  return kind == Entry::memset ? Span::memset : Span::call;
}

timed::Direction direction_of(const Entry& copy) {
  using enum timed::Direction;
  if (copy.from_host) return copy.to_host ? within_host : to_device;
  return copy.to_host ? to_host : within_device;
}

Dim3 as_dim3(const std::array<std::uint32_t, 3>& values) {
  return {values[0], values[1], values[2]};
}

class LogReader {
 public:
  /// A log may end in the middle of an entry, since its process can be killed at any moment.
  void read(const std::filesystem::path& path, Progress& progress) {
    constexpr std::uint32_t longest_text = 1U << 20U;
    std::ifstream file(path, std::ios::binary);
    names_.clear();
    capture_steps_.clear();
    has_device_ = false;
    bool has_ended = false;
    std::string text;
    for (Entry entry; file.read(reinterpret_cast<char*>(&entry), sizeof entry);) {
      progress.check();
      text.resize(std::min(entry.text_size, longest_text));
      if (!file.read(text.data(), std::ssize(text))) break;
      has_ended |= entry.kind == Entry::end || entry.kind == Entry::failure;
      take(entry, text);
    }
    if (!has_ended) ++cut_short_;
    add_event_waits();
    ++process_;
  }

  Recording finish(Progress& progress) {
    if (builder_.size() == 0 && !failure_.empty()) throw std::runtime_error(failure_);
    Recording recording = builder_.finish(Activity::Origin::cupti, progress);
    recording.counts.launches += unlisted_.launches;
    recording.counts.copies += unlisted_.copies;
    recording.counts.memsets += unlisted_.memsets;
    add_notes(recording.measured->notes);
    return recording;
  }

 private:
  void take(const Entry& entry, const std::string& text) {
    switch (entry.kind) {
      case Entry::name:
        if (text.find("BeginCapture") != std::string::npos) capture_steps_[names_.size()] = 1;
        if (text.ends_with("EndCapture")) capture_steps_[names_.size()] = -1;
        return names_.push_back(builder_.name(ptx::demangled(text)));
      case Entry::device:
        has_device_ = true;
        return builder_.describe_device(entry.device_number, {text, entry.capability, entry.sms});
      case Entry::default_stream:
        return builder_.mark_default_stream(process_, entry.track);
      case Entry::call:
        if (capture_steps_.contains(entry.name_number)) event_uses_.push_back(entry);
        return take_span(entry);
      case Entry::kernel:
      case Entry::copy:
      case Entry::memset:
        return take_span(entry);
      case Entry::event_record:
      case Entry::stream_awaits_event:
      case Entry::call_awaits_event:
        return event_uses_.push_back(entry);
      case Entry::call_awaits_stream: {
        const auto call = correlation_of(process_, entry.correlation);
        return builder_.add({call, std::nullopt, entry.track, call});
      }
      case Entry::left_out:
        is_full_ = true;
        return profiled::count_spans(span_kind(entry.about), entry.amount, unlisted_);
      case Entry::dropped:
        dropped_ += entry.amount;
        break;
      case Entry::failure:
        failure_ = text;
        break;
      case Entry::displaced:
        // With no GPU, the record that would show otherwise does not come.
        is_displaced_ |= has_device_;
        break;
      case Entry::end:
        break;
    }
  }

  void take_span(const Entry& entry) {
    Span span{.bytes = entry.amount, .kind = span_kind(entry.kind), .pageable = entry.pageable};
    const bool has_times = entry.start_time > 0 && entry.end_time >= entry.start_time;
    is_full_ |= builder_.size() == most_spans;
    if (!has_times && !span.on_host()) ++unfinished_;
    if (!has_times || builder_.size() == most_spans || entry.name_number >= names_.size())
      return profiled::count_spans(span.kind, 1, unlisted_);
    span.name = names_[entry.name_number];
    span.track = span.on_host() ? builder_.thread(process_, entry.track)
                                : builder_.stream(process_, entry.device_number, entry.track);
    if (span.kind == Span::copy) span.direction = direction_of(entry);
    if (span.kind == Span::kernel) {
      span.shape = builder_.shape(
          {as_dim3(entry.grid), as_dim3(entry.block), entry.shared, entry.registers});
    }
    builder_.add(span, {entry.start_time, entry.end_time},
                 correlation_of(process_, entry.correlation));
  }

  /// A wait for an event is for the place where that was last recorded. While a graph is captured,
  /// waits are reported though they do nothing yet, and records are not.
  void add_event_waits() {
    std::ranges::stable_sort(event_uses_, {}, &Entry::correlation);
    std::map<std::uint32_t, const Entry*> records;
    int open_captures = 0;
    for (const Entry& use : event_uses_) {
      if (use.kind == Entry::call) {
        open_captures = std::max(0, open_captures + capture_steps_.at(use.name_number));
        continue;
      }
      if (use.kind == Entry::event_record) records[use.event] = &use;
      const auto record = records.find(use.event);
      if (use.kind == Entry::event_record || record == records.end() || open_captures > 0) continue;
      profiled::StatedWait wait{
          .call = correlation_of(process_, use.correlation),
          .awaited_stream = record->second->track,
          .awaited_before = correlation_of(process_, record->second->correlation)};
      if (use.kind == Entry::stream_awaits_event) wait.waiting_stream = use.track;
      builder_.add(wait);
    }
    event_uses_.clear();
  }

  void add_notes(std::vector<std::string>& notes) const {
    if (!failure_.empty()) notes.push_back("A process is missing. " + failure_);
    if (is_displaced_) {
      notes.emplace_back(
          "The program ran a profiler of its own, so what it did from then on is missing. Take the "
          "profiler out, or open the trace that it saves.");
    }
    if (is_full_) {
      notes.push_back(fmt::format(
          "Only the first {} calls, launches and copies are shown. The rest are counted.",
          grouped(most_spans)));
    }
    if (unfinished_ > 0) {
      notes.push_back(fmt::format(
          "The program ended before {} of its launches, copies and memsets did. Those are counted, "
          "but not shown.",
          grouped(unfinished_)));
    }
    if (dropped_ > 0) notes.push_back(fmt::format("CUPTI lost {}.", counted(dropped_, "record")));
    if (cut_short_ > 0) {
      notes.emplace_back(
          "A process was ended abruptly, or is still running, so its last moments may be missing.");
    }
  }

  profiled::ActivityBuilder builder_;
  std::uint32_t process_ = 0;
  std::vector<std::uint32_t> names_;  ///< The builder's, by this process's numbers.
  std::map<std::size_t, int>
      capture_steps_;  ///< For names: 1 begins a graph's capture, -1 ends it.
  std::vector<Entry> event_uses_;
  recorded::Counts unlisted_;
  std::uint64_t unfinished_ = 0, dropped_ = 0, cut_short_ = 0;
  bool has_device_ = false, is_full_ = false, is_displaced_ = false;
  std::string failure_;
};

}  // namespace
}  // namespace captured

Recording read_capture_logs(const std::filesystem::path& folder, Progress& progress) {
  // Their names start with the time at which their processes first used CUDA.
  std::vector<std::filesystem::path> logs(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(logs);
  captured::LogReader reader;
  for (const std::filesystem::path& log : logs) reader.read(log, progress);
  return reader.finish(progress);
}

}  // namespace dim3viz
