#pragma once

// What passes between dim3viz and its library in a captured program. Both come from one build.

#include <array>
#include <cstdint>

namespace dim3viz::captured {

/// The folder in which each process writes a log.
inline constexpr const char* folder_variable = "DIM3VIZ_CAPTURE_FOLDER";

/// The files of CUPTI to try if the program has none, in order, with a line feed after each.
inline constexpr const char* libraries_variable = "DIM3VIZ_CAPTURE_LIBRARIES";

/// The one file of CUPTI that the user wants.
inline constexpr const char* cupti_variable = "DIM3VIZ_CUPTI";

/// Later calls are left out, and later work is only counted.
inline constexpr std::uint64_t most_spans = 4'000'000;

/// A log is a series of these, each followed by its text.
struct Entry {
  enum Kind : std::uint8_t {
    name,    ///< The next one. They are numbered from 0.
    device,  ///< Its name is the text.
    default_stream,
    call,
    kernel,
    copy,
    memset,
    event_record,
    stream_awaits_event,
    call_awaits_event,
    call_awaits_stream,
    left_out,   ///< `amount` entries of the kind `about` came after `most_spans`.
    dropped,    ///< CUPTI has lost `amount` records.
    failure,    ///< CUPTI could not be started, for the reason in the text.
    displaced,  ///< The program has taken CUPTI over for its own profiler.
    end         ///< Nothing is missing before this.
  };

  Kind kind = end, about = end;
  bool from_host = false, to_host = false, pageable = false;  ///< Of a copy.
  std::uint32_t text_size = 0;
  std::int64_t start_time = 0, end_time = 0;  ///< In nanoseconds. 0 for work that had not ended.
  std::uint64_t amount = 0;                   ///< The bytes of a copy or a memset.
  std::uint32_t name_number = 0, device_number = 0, correlation = 0, event = 0;
  std::uint32_t track = 0;  ///< A thread or a stream.
  std::array<std::uint32_t, 3> grid{}, block{};
  std::uint32_t shared = 0, registers = 0;
  std::uint16_t capability = 0, sms = 0;  ///< Of a device.
};

}  // namespace dim3viz::captured
