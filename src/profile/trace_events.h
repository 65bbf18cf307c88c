#pragma once

// The JSON of a PyTorch trace, which is in Chrome's trace event format, one event at a time.

#include <array>
#include <functional>
#include <optional>

#include "profile/trace_text.h"

namespace dim3viz::profiled {

/// An event, or the description of a device. Only what we use is kept, whether it was among the
/// `args` or beside them.
struct TraceItem {
  enum Number : std::uint8_t {
    tid,  ///< "stream 7" is 7.
    pid,
    start,  ///< This and the duration are in nanoseconds.
    duration,
    device,
    stream,
    correlation,
    operation,
    bytes,
    registers,
    shared,
    awaited_stream,
    awaited_record,
    id,
    major,
    minor,
    sms,
    number_count
  };

  bool is_device = false;
  std::string phase, category, name;
  std::string process, thread;  ///< If they are written as text.
  std::array<std::optional<std::int64_t>, number_count> numbers;
  std::vector<std::int64_t> grid, block;

  const std::optional<std::int64_t>& operator[](Number number) const { return numbers.at(number); }
};

/// Whether the JSON starts as a trace does. It reads little, and never throws.
bool starts_as_trace(const std::filesystem::path& path);

/// Throws std::invalid_argument, which leaves naming the file to the caller, and Cancelled.
void read_trace_items(TraceText& text, const std::function<void(const TraceItem&)>& take,
                      Progress& progress);

}  // namespace dim3viz::profiled
