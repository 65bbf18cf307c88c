#pragma once

// The options of the commands.

#include <CLI/CLI.hpp>

#include "app/commands/capture.h"
#include "app/commands/commands.h"
#include "app/commands/run.h"
#include "app/commands/trace.h"
#include "app/scene_options.h"

namespace dim3viz {

/// An option whose text goes through one of our parsers into `value`.
template <class T, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, T& value, Parse parse,
                        const std::string& help) {
  return command.add_option_function<std::string>(
      name,
      [=, &value](const std::string& text) { for_option(name, [&] { value = parse(text); }); },
      help);
}

/// As `app.parse`, but it also takes nvcc's `-std=` and `-arch=`, which have only one dash. For
/// `run`, all of nvcc's options and the program's own arguments go to `request`. For `capture`, the
/// command goes to `capture`.
void parse_arguments(CLI::App& app, int argc, char** argv, ProgramRequest& request,
                     CaptureOptions& capture);

void add_scene_options(CLI::App& command, SceneOptions& options);
void add_lesson_options(CLI::App& command, LessonOptions& options);
void add_export_options(CLI::App& command, ExportOptions& options);
void add_trace_options(CLI::App& command, TraceFlags& flags);
void add_run_options(CLI::App& command, RunOptions& options);
void add_capture_options(CLI::App& command, CaptureOptions& options);
void add_info_options(CLI::App& command, InfoOptions& options);

}  // namespace dim3viz
