#include "app/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "app/commands/capture.h"
#include "app/commands/commands.h"
#include "app/commands/puzzles.h"
#include "app/commands/trace.h"
#include "app/flags.h"
#include "app/last_scene.h"
#include "app/scene_options.h"
#include "app/window/application.h"
#include "base/inputs.h"
#include "base/shutdown.h"
#include "export/saved_scene.h"
#include "on_gpu/gpu_run.h"
#include "on_gpu/live_child.h"
#include "scene/fields.h"
#include "scene/permission.h"
#include "workspace/frame_child.h"

namespace dim3viz {
namespace {

/// An export that is cancelled is a command that could not be carried out.
void exit_if_cancelled() {
  if (ending_signal() != SIGINT && ending_signal() != SIGTERM) return;
  std::fputs("dim3viz: Cancelled.\n", stderr);
  std::_Exit(2);
}

/// A name that is mistyped is refused on the terminal, which takes no time.
void require_files(const Scene& scene) {
  const Needs needs = needs_of(scene);
  for (const auto& [needed, file] :
       {std::pair{(needs.volume && !needs.run) || scene.kernel.feed == Feed::volume,
                  scene.source.file},
        {needs.photo || scene.kernel.feed == Feed::photo, scene.picture},
        {needs.recording || needs.chronicles || needs.code, scene.program.source.recording},
        {needs.code && scene.kernel.source.carried.empty(), scene.kernel.source.file},
        {needs.run && scene.kernel.reference.source.carried.empty(),
         scene.kernel.reference.source.file}}) {
    std::error_code error;
    if (!needed || file.empty() || exists(status(file, error))) continue;
    throw std::invalid_argument(
        fmt::format("Cannot open {}: {}. Check the path.", file.string(), error.message()));
  }
}

/// Nothing slow comes before the window, which loads the first scene as it loads any other.
int run_window(const SceneOptions& scene, WindowOptions window, RenderPath renderer) {
  window.files.assign(scene.files.begin(), scene.files.end());
  window.overrides = overrides(scene);
  window.trust = scene.trust;
  Scene wanted = make_scene(scene);
  require_files(wanted);
  // The two files of a pair are no pages to turn.
  if (names_a_pair(scene)) window.files.clear();
  if (needs_of(wanted).volume && wanted.kernel.call.steps() > 1 && !window.lesson &&
      !scene.has("time") && std::ranges::none_of(window.files, is_scene_file))
    wanted.time = 0;
  if (!window.files.empty() && !window.lesson && !scene.log.text)
    offer_to_run(wanted, window.files.front(), window.overrides);
  const bool resumes =
      scene.files.empty() && scene.values.empty() && !window.lesson && !scene.log.text;
  if (resumes) {
    wanted = recall_last_scene().value_or(wanted);
    if (scene.trust) trust(wanted);
  }

  auto ready = try_examine(wanted, {});
  Subject* first = std::get_if<Subject>(&ready);
  if (first != nullptr) require_granted(scene, *first);
  window.lesson_on_show = first != nullptr;
  Scene meanwhile = welcome_scene();
  meanwhile.theme = wanted.theme;
  Application application(first != nullptr ? std::move(*first) : examine(meanwhile), window,
                          renderer);
  if (first == nullptr)
    application.open_first(wanted, [&](const Subject& shown) { require_granted(scene, shown); });
  application.offer_unsaved_lessons();
  application.run();
  // The screen that stood in replaces the last scene only if it is that scene which did not load.
  const bool stood_in = first == nullptr && application.subject().scene == meanwhile;
  if (!stood_in || (resumes && !application.is_opening()))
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
  RunOptions running;
  CaptureOptions capturing;
  LessonOptions lesson;
  std::string gpu_job;
  std::string frame_answer;
  std::string puzzle;
  RenderPath renderer = RenderPath::automatic;
  bool json = false;

  CLI::App app("Shows what a CUDA launch does. With no command, opens the window.", "dim3viz");
  app.set_version_flag("--version", "dim3viz " DIM3VIZ_VERSION);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.require_subcommand(0, 1);
  CLI::App& run_command = *app.add_subcommand(
      "run", "Build and run a whole program with no GPU, and report its mistakes");
  CLI::App& capture_command = *app.add_subcommand(
      "capture", "Record the launches and copies of any CUDA program on a real GPU");
  CLI::App& export_command = *app.add_subcommand(
      "export", "Write the figure, an animation of it, or its scene. This needs no display");
  CLI::App& check_command = *app.add_subcommand(
      "check", "Say whether a launch is legal, what it covers and how it occupies the GPU");
  CLI::App& info_command =
      *app.add_subcommand("info", "Describe a volume, a recording or a PyTorch trace");
  CLI::App& trace_command = *app.add_subcommand(
      "trace", "Run a kernel on the CPU, and report its memory traffic and its faults");
  CLI::App& gpu_child = *app.add_subcommand(gpu_child_command)->group("");
  CLI::App& live_child = *app.add_subcommand(live_child_command)->group("");
  CLI::App& frame_child = *app.add_subcommand(frame_child_command)->group("");
  CLI::App& lessons_command = *app.add_subcommand("lessons", "List the lessons");
  CLI::App& puzzles_command =
      *app.add_subcommand("puzzles", "List the puzzles, or print the file that one starts from");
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
  add_run_options(run_command, running);
  add_capture_options(capture_command, capturing);
  for (CLI::App* command : {&app, &export_command, &check_command, &doctor_command}) {
    add_parsed(*command, "--renderer", renderer, parse_render_path, "How pixels are made")
        ->type_name("auto|interop|copy|cpu");
  }
  for (CLI::App* command : {&export_command, &check_command, &info_command, &trace_command,
                            &doctor_command, &lessons_command, &puzzles_command}) {
    command->add_flag("--json", json, "Print one JSON object");
  }
  for (CLI::App* command : {&app, &export_command, &check_command, &trace_command})
    add_scene_options(*command, scene);
  for (CLI::App* command : {&app, &export_command, &check_command})
    add_lesson_options(*command, lesson);
  puzzles_command.add_option("NAME", puzzle, "A puzzle's name or number")->type_name("");
  frame_child.add_option("FILE", frame_answer)->required();
  add_trace_options(trace_command, tracing);
  for (CLI::App* child : {&gpu_child, &live_child})
    child->add_option("FOLDER", gpu_job)->required();

  try {
    parse_arguments(app, argc, argv, running.request, capturing);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + ". See --help.");
  }

  if (gpu_child || live_child) {
    (gpu_child ? serve_gpu_run : serve_live_run)(gpu_job);
    return 0;
  }
  if (frame_child) return run_frame_timer(frame_answer);
  if (export_command || trace_command || run_command || capture_command) protect_inputs();
  if (run_command) return run_whole_program(running);
  if (capture_command) return run_capture(capturing);
  std::optional<AtShutdown> last_action;
  if (export_command) last_action.emplace(exit_if_cancelled);
  if (lessons_command) return run_lessons(json);
  if (puzzles_command) return run_puzzles(puzzle, json);
  if (info_command) return run_info(info, json);
  if (doctor_command) return run_doctor(renderer, json);
  scene.log.take(scene.files, scene.values);
  if ((check_command || export_command || trace_command) && scene.files.size() > 1 &&
      !names_a_pair(scene)) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is a second FILE. Give one, or a kernel with a volume or a photo, and "
                    "quote a value that has spaces.",
                    scene.files[1]));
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
