#pragma once

// PyTorch traces for tests, laid out as the profiler writes them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "profile/pytorch.h"
#include "tests/support/files.h"

namespace dim3viz::test {

inline constexpr std::string_view t4_properties =
    R"({"id": 0, "name": "Tesla T4", "computeMajor": 7, "computeMinor": 5, "numSms": 40})";

/// `place` has its `pid` and `tid`, and `name` is written with no escapes.
inline std::string trace_event(std::string_view category, std::string_view name,
                               std::string_view place, std::string_view start,
                               std::string_view duration, std::string_view arguments = "") {
  return fmt::format(R"(  {{
    "ph": "X", "cat": "{}", "name": "{}", {},
    "ts": {}, "dur": {},
    "args": {{
      {}
    }}
  }})",
                     category, name, place, start, duration, arguments);
}

inline std::string trace_json(const std::vector<std::string>& events,
                              std::string_view device = t4_properties) {
  return fmt::format(R"({{
  "schemaVersion": 1,
  "deviceProperties": [{}],
  "traceEvents": [
{}
  ],
  "traceName": "trace.json"
}})",
                     device, fmt::join(events, ",\n"));
}

inline Recording read_trace(const std::string& text, const std::string& name = "trace.json") {
  const Scratch folder;
  Progress progress;
  return load_pytorch_trace(folder.write(name, text), progress);
}

/// The first span with this name. Throws if there is none.
inline std::uint32_t span_called(const Activity& activity, std::string_view name) {
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    if (activity.names[activity.spans[i].name] == name) return i;
  }
  throw std::out_of_range(fmt::format("no span is called {}", name));
}

}  // namespace dim3viz::test
