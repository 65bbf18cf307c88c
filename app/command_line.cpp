#include "app/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/commands/commands.h"
#include "app/commands/trace.h"
#include "app/flags.h"
#include "app/last_scene.h"
#include "app/scene_options.h"
#include "app/window/application.h"
#include "on_gpu/gpu_run.h"
#include "scene/fields.h"
#include "subject/code.h"
#include "workspace/frame_child.h"

namespace dim3viz {
namespace {

int run_window(const SceneOptions& scene, WindowOptions window, RenderPath renderer) {
  window.files.assign(scene.files.begin(), scene.files.end());
  window.overrides = overrides(scene);
  const Scene wanted = make_scene(scene);
  std::optional<Subject> first;
  // The window asks for permission to compile, and shows errors until the file is mended.
  try {
    first = load_subject(scene, wanted);
  } catch (const CompileError&) {
    first.reset();
  } catch (const Untrusted&) {
    first.reset();
  }
  window.lesson_on_show = first.has_value();
  Application application(first ? *first : examine(welcome_scene()), window, renderer);
  if (!first) application.scene() = wanted;
  first.reset();

  if (scene.files.empty() && scene.values.empty() && !window.lesson) {
    if (const auto last = recall_last_scene()) application.scene() = *last;
  }
  application.run();
  remember_last_scene(application.subject().scene);
  return 0;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  SceneOptions scene;
  WindowOptions window;
  ExportOptions picture;
  InfoOptions info;
  TraceFlags tracing;
  LessonOptions lesson;
  std::string gpu_job;
  std::string frame_answer;
  RenderPath renderer = RenderPath::automatic;
  bool json = false;

  CLI::App app("Shows what a CUDA launch does. With no command, opens the window.", "dim3viz");
  app.set_version_flag("--version", "dim3viz " DIM3VIZ_VERSION);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.require_subcommand(0, 1);
  CLI::App& export_command = *app.add_subcommand(
      "export", "Write the figure, an animation of it, or its scene. This needs no display");
  CLI::App& check_command = *app.add_subcommand(
      "check", "Say whether a launch is legal, what it covers and how it occupies the GPU");
  CLI::App& info_command = *app.add_subcommand("info", "Describe a volume");
  CLI::App& trace_command = *app.add_subcommand(
      "trace", "Run a kernel on the CPU, and report its memory traffic and its faults");
  CLI::App& gpu_child = *app.add_subcommand(gpu_child_command)->group("");
  CLI::App& frame_child = *app.add_subcommand(frame_child_command)->group("");
  CLI::App& lessons_command = *app.add_subcommand("lessons", "List the lessons");
  CLI::App& doctor_command = *app.add_subcommand(
      "doctor", "List the GPUs, the OpenGL renderer, and the render path in use");

  add_parsed(app, "--size", window.size, parse_picture_size, "Size of the window")
      ->type_name("WxH");
  app.add_option("--pictures", window.pictures,
                 "Where pictures and scenes are saved (default: the current folder)")
      ->type_name("DIR");
  app.add_option("--stay-in", window.stay_in,
                 "Keep the Open dialog inside this folder, as on a shared machine")
      ->type_name("DIR");
  add_export_options(export_command, picture);
  add_info_options(info_command, info);
  for (CLI::App* command : {&app, &export_command, &check_command, &doctor_command}) {
    add_parsed(*command, "--renderer", renderer, parse_render_path, "How pixels are made")
        ->type_name("auto|interop|copy|cpu");
  }
  for (CLI::App* command : {&export_command, &check_command, &info_command, &trace_command,
                            &doctor_command, &lessons_command}) {
    command->add_flag("--json", json, "Print one JSON object");
  }
  for (CLI::App* command : {&app, &export_command, &check_command, &trace_command})
    add_scene_options(*command, scene);
  for (CLI::App* command : {&app, &export_command, &check_command})
    add_lesson_options(*command, lesson);
  frame_child.add_option("FILE", frame_answer)->required();
  add_trace_options(trace_command, tracing);
  gpu_child.add_option("FOLDER", gpu_job)->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + ". See --help.");
  }

  if (gpu_child) {
    serve_gpu_run(gpu_job);
    return 0;
  }
  if (frame_child) return run_frame_timer(frame_answer);
  if (lessons_command) return run_lessons(json);
  if (info_command) return run_info(info, json);
  if (doctor_command) return run_doctor(renderer, json);
  if ((check_command || export_command || trace_command) && scene.files.size() > 1) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" is a second FILE. Give one, and quote a value that has spaces.", scene.files[1]));
  }
  if (trace_command) return run_trace(scene, tracing, json);
  window.lesson = choose_lesson(lesson, scene, !check_command && !export_command);
  if (check_command) return run_check(load_subject(scene), json);
  if (export_command && window.lesson)
    return run_lesson_export(*window.lesson, scene, picture, renderer, json);
  if (export_command) return run_export({load_subject(scene)}, picture, renderer, json);
  return run_window(scene, window, renderer);
}

}  // namespace dim3viz
