#include "app/commands/run.h"

#include <fmt/format.h>

#include "app/commands/run_outputs.h"
#include "app/commands/run_report.h"
#include "app/commands/time_report.h"
#include "base/inputs.h"
#include "base/signal_override.h"
#include "base/system.h"
#include "program/real_gpu.h"
#include "recording/file.h"
#include "subject/program.h"

namespace dim3viz {
namespace {

// Ctrl+C is passed on to the program while that runs, and cancels whatever comes before or after.
std::atomic<bool> run_was_interrupted = false, program_is_running = false;
Progress run_progress;

void interrupt_run(int) {
  run_was_interrupted = true;
  if (!program_is_running) run_progress.cancel();
}

Recording record_run(const RunOptions& options) {
  ProgramRequest request = options.request;
  request.interrupted = [] { return run_was_interrupted.load(); };
  constexpr std::string_view building = "Building...";
  bool shows_building = stderr_is_terminal();
  if (shows_building) fmt::print(stderr, "{}", building);
  const auto clear_line = [&] {
    if (std::exchange(shows_building, false)) fmt::print(stderr, "\r{:{}}\r", "", building.size());
  };
  request.on_built = [&] {
    clear_line();
    program_is_running = true;
  };
  Recording nothing{.files = request.files,
                    .arguments = request.arguments,
                    .gpu = request.settings.gpu,
                    .races_checked = request.settings.checks_races,
                    .ending = recorded::Ending::interrupted,
                    .exit_status = 128 + SIGINT};
  try {
    return run_program(request, run_progress).recording;
  } catch (const std::exception& error) {
    clear_line();
    if (run_was_interrupted) return nothing;
    // An earlier run's report must not pass for this one's.
    nothing.ending = recorded::Ending::refused;
    nothing.refusal = error.what();
    write_run_report(options.report, json_run_report(nothing));
    throw;
  }
}

std::string real_run_text(const RealRun& real, const Recording& recording) {
  std::string text = real.summary;
  if (!recording.modelled || !recording.measured) return text;
  for (const std::string& line : time_comparison_lines(*recording.modelled, *recording.measured))
    text += "\n  " + line;
  return text;
}

void add_measured_times(const Recording& recording, Json& report) {
  report["measured"] = json_times(recording.measured);
  for (Json& launch : report["launches"]) launch["measured"] = nullptr;
  if (!recording.measured) return;
  const std::vector<unsigned> events = launch_events(recording);
  for (const timed::Span& span : recording.measured->spans) {
    const auto event = std::ranges::lower_bound(events, span.recorded);
    if (span.kind != timed::Span::kernel || event == events.end() || *event != span.recorded)
      continue;
    report["launches"][static_cast<std::size_t>(event - events.begin())]["measured"] = {
        {"start", json_microseconds(span.start)},
        {"microseconds", json_microseconds(span.duration())}};
  }
}

Json whole_run_report(const Recording& recording, const std::optional<RealRun>& real) {
  Json report = json_run_report(recording);
  if (!real) return report;
  add_measured_times(recording, report);
  report["on_gpu"] = {{"ran", real->ran}, {"summary", real->summary}};
  if (real->ran)
    report["on_gpu"].update(
        {{"exit_status", real->exit_status}, {"same_output", real->same_output}});
  return report;
}

}  // namespace

int run_whole_program(RunOptions options) {
  for (const std::string& file : options.request.files) note_input(file);
  check_run_outputs(options.report, options.record);
  ProgramRequest& request = options.request;
  request.on_terminal = true;
  request.settings.keeps_launches = !options.record.empty();
  request.keeps_output = request.settings.keeps_launches || options.on_gpu;
  const SignalOverride on_interrupt(SIGINT, interrupt_run);
  Recording recording = record_run(options);
  program_is_running = false;

  std::optional<RealRun> real;
  if (options.on_gpu) real = compare_with_real_gpu(request, recording, run_progress);
  print_run_report(recording, real ? real_run_text(*real, recording) : "");
  // For many small launches, making the report takes as long as running them.
  if (!options.report.empty()) write_run_report(options.report, whole_run_report(recording, real));
  if (!options.record.empty()) save_recording(recording, options.record);
  if (real && real->failed) return run_was_interrupted ? 3 : 2;
  return run_status(recording);
}

}  // namespace dim3viz
