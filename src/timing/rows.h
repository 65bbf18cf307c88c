#pragma once

// Where on a timeline each span belongs.

#include "timing/lane.h"

namespace dim3viz::charted {

/// The items of its lanes are spans.
struct Row {
  enum Kind : std::uint8_t {
    thread,
    default_stream,
    stream,
    // These show the streams' work again, by what carries it out.
    engine_to_device,
    sms,
    engine_to_host
  };

  Kind kind = thread;
  std::uint64_t number = 0;
  unsigned device = 0;

  std::vector<Lane> ranges;  ///< Of a thread, from the outermost inwards.
  std::vector<Lane> lanes;   ///< Its calls or its work. It has several if they overlap.
  Lane events;

  bool is_stream() const { return kind == default_stream || kind == stream; }
};

struct Rows {
  static constexpr std::size_t most_depths = 6, most_lanes = 8;

  std::vector<Row> all;  ///< Threads, then the streams and the engines of each GPU.
  std::vector<std::uint32_t> of_track;
  std::vector<std::uint8_t> lane_of_span;  ///< In its track's row. For a range, its depth.
  unsigned threads = 0, streams = 0, devices = 0;
};

Rows arrange_rows(const Activity& activity);

}  // namespace dim3viz::charted
