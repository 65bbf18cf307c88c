#pragma once

// Makes an Activity from what a profiler has measured, which comes in any order.

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "base/progress.h"
#include "recording/recording.h"

namespace dim3viz::profiled {

/// A profiler numbers each process's calls as they are made, and gives the GPU's work the number of
/// the call that submitted it. This has the process in its upper half. 0 stands for no number.
using Correlation = std::uint64_t;

inline Correlation correlation_of(std::uint32_t process, std::uint32_t number) {
  return number == 0 ? 0 : Correlation{process} << 32U | number;
}

/// On the profiler's own clock, in nanoseconds.
struct Interval {
  std::int64_t start = 0, end = 0;
};

/// What a profiler states about a call that waits, or that makes a stream wait.
struct StatedWait {
  Correlation call = 0;
  std::optional<std::uint64_t> waiting_stream;  ///< Without one, it is the call that waits.
  std::uint64_t awaited_stream = 0;
  Correlation awaited_before = 0;  ///< It waits for the work that was submitted before this call.
};

/// A GPU, as its driver describes it.
struct DeviceFacts {
  std::string name;
  int capability = 0;
  unsigned sms = 0;

  bool operator==(const DeviceFacts&) const = default;
};

class ActivityBuilder {
 public:
  // These give the indices that a span holds. Processes are numbered from 0.
  std::uint32_t name(const std::string& text);
  std::uint32_t thread(std::uint32_t process, std::uint64_t number);
  std::uint32_t stream(std::uint32_t process, unsigned device, std::uint64_t number);

  /// `timed::none` for a launch that no GPU would have run.
  std::uint32_t shape(const Launch& launch);

  /// The span's own times and its parent are ignored. A range may have an `operation` number, which
  /// the calls and the work that came of it then share.
  void add(timed::Span span, Interval when, Correlation correlation, std::uint32_t operation = 0);
  void add(const StatedWait& wait) { stated_.push_back(wait); }

  void mark_default_stream(std::uint32_t process, std::uint64_t number);
  void describe_device(unsigned device, DeviceFacts facts) { devices_[device] = std::move(facts); }

  std::size_t size() const { return entries_.size(); }

  /// The result has its activity, its GPU and its counts. Call this once.
  Recording finish(Activity::Origin origin, Progress& progress);

 private:
  struct Entry {
    timed::Span span;  ///< Its times are nanoseconds, once `set_times` has given it any.
    Interval when;
    Correlation correlation = 0;
    std::uint32_t operation = 0, arrival = 0;
  };
  /// Whether it is a stream, then its process, device and number.
  using TrackKey = std::tuple<bool, std::uint32_t, unsigned, std::uint64_t>;

  std::uint32_t track(const TrackKey& key);
  void set_times();
  void sort_entries();
  void follow_operations();
  void link_calls();
  void nest_ranges();
  void list_tracks();
  void name_gpu();

  Activity activity_;
  std::vector<Entry> entries_;
  std::vector<StatedWait> stated_;
  recorded::Counts strays_;
  std::unordered_map<std::string, std::uint32_t> names_;
  std::map<TrackKey, std::uint32_t> tracks_;
  std::map<std::array<unsigned, 8>, std::uint32_t> shapes_;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> default_streams_;
  std::map<unsigned, DeviceFacts> devices_;
};

/// Only kernels, copies and memsets are counted.
void count_spans(timed::Span::Kind kind, std::uint64_t number, recorded::Counts& counts);

}  // namespace dim3viz::profiled
