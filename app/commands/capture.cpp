#include "app/commands/capture.h"

#include <fmt/format.h>

#include "app/commands/recording_info.h"
#include "app/commands/run_outputs.h"
#include "app/commands/time_report.h"
#include "base/files.h"
#include "base/inputs.h"
#include "capture/capture.h"
#include "capture/command.h"
#include "recording/file.h"

namespace dim3viz {
namespace {

Json json_measured_launches(const Activity& activity) {
  Json launches = Json::array();
  for (const timed::Span& span : activity.spans) {
    if (launches.size() == recorded::most_events) break;
    if (span.kind != timed::Span::kernel || span.shape == timed::none) continue;
    Json& entry = launches.emplace_back(Json{{"kernel", activity.names[span.name]}});
    entry.update(json_launch_shape(activity.shapes[span.shape].launch));
    entry.update({{"device", activity.tracks[span.track].device},
                  {"stream", activity.tracks[span.track].number},
                  {"start", json_microseconds(span.start)},
                  {"microseconds", json_microseconds(span.duration())}});
  }
  return launches;
}

Json json_capture_report(const Recording& recording) {
  return {{"command", recording.arguments},
          {"gpu", recording.gpu.empty() ? Json() : Json(recording.gpu)},
          {"ending", ending_name(recording.ending)},
          {"exit_status",
           recording.ending == recorded::Ending::refused ? Json() : Json(recording.exit_status)},
          {"refusal", recording.refusal.empty() ? Json() : Json(recording.refusal)},
          {"counts",
           {{"launches", recording.counts.launches},
            {"copies", recording.counts.copies},
            {"memsets", recording.counts.memsets}}},
          {"findings", Json::array()},
          {"measured", json_times(recording.measured)},
          {"launches",
           recording.measured ? json_measured_launches(*recording.measured) : Json::array()}};
}

/// With no `measured`, its `refusal` says why.
Recording capture_command(const std::vector<std::string>& command) {
  CommandEnd end{.ending = recorded::Ending::refused};
  Recording recording;
  try {
    const Capture capture;
    end = run_command(command, capture.environment());
    Progress progress;
    recording = capture.read(progress);
  } catch (const std::runtime_error& error) {
    recording.refusal = error.what();
  }
  recording.arguments = command;
  recording.ending = end.ending;
  recording.exit_status = end.status;
  return recording;
}

void print_capture_report(const Recording& recording, const std::string& file) {
  for (const std::string& line : time_lines(*recording.measured))
    fmt::print(stderr, "dim3viz: {}\n", line);
  const auto [launches, copies, memsets] = recording.counts;
  fmt::print(stderr, "dim3viz: Recorded {} launch{}, {} cop{} and {} in {}.\n", grouped(launches),
             launches == 1 ? "" : "es", grouped(copies), copies == 1 ? "y" : "ies",
             counted(memsets, "memset"), file);
}

}  // namespace

int run_capture(const CaptureOptions& options) {
  if (options.command.empty() || options.record.empty()) {
    throw std::invalid_argument(
        "capture needs a file and a command: dim3viz capture --record a.recording -- ./a.out");
  }
  // A script or a program that the command names must not be written over, but a recording may be.
  for (const std::string& word : options.command) {
    if (!is_recording_file(word)) note_input(word);
  }
  check_run_outputs(options.report, options.record);
  const Recording recording = capture_command(options.command);
  if (recording.measured) {
    save_recording(recording, options.record);
    print_capture_report(recording, options.record);
  } else {
    fmt::print(stderr, "dim3viz: {} {} was not written.\n", recording.refusal, options.record);
  }
  if (!options.report.empty()) write_run_report(options.report, json_capture_report(recording));
  return recording.exit_status == 0 && !recording.measured ? 2 : recording.exit_status;
}

}  // namespace dim3viz
