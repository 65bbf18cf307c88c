#include "app/flags.h"

#include <fmt/format.h>

#include "launch/gpu_model.h"
#include "launch/notation.h"
#include "program/nvcc_flags.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

void add_field(CLI::App& command, const Field& field, SceneOptions& options) {
  const std::string name(field.name), help(field.help);
  if (std::holds_alternative<Toggle>(field.kind)) {
    command
        .add_flag_function(
            fmt::format("--{0},!--no-{0}", name),
            [name, &options](std::int64_t count) {
              options.values[name] = count > 0 ? "true" : "false";
            },
            help)
        ->group("Scene");
    return;
  }
  std::string notation;
  const auto* typed = std::get_if<Typed>(&field.kind);
  if (typed != nullptr) notation = typed->notation;
  if (const auto* range = std::get_if<Range>(&field.kind))
    notation = fmt::format("{}..{}", range->min, range->max);
  if (const auto* whole = std::get_if<Whole>(&field.kind))
    notation = fmt::format("{}..{}", whole->min, whole->max);
  if (const auto* choice = std::get_if<Choice>(&field.kind)) {
    for (const Choice::Option& option : choice->options)
      notation += (notation.empty() ? "" : "|") + option.name;
  }
  command
      .add_option_function<std::string>(
          field.letter != 0 ? fmt::format("-{},--{}", field.letter, name) : "--" + name,
          [name, &options](const std::string& text) { options.values[name] = text; }, help)
      ->multi_option_policy(typed != nullptr && typed->is_list ? CLI::MultiOptionPolicy::Join
                                                               : CLI::MultiOptionPolicy::TakeLast)
      ->type_name(notation)
      ->group("Scene");
}

/// Leaves the words that are for `run` itself.
std::vector<std::string> take_program_words(std::span<const std::string> words,
                                            ProgramRequest& request) {
  const auto end = std::ranges::find(words, "--");
  if (end != words.end()) request.arguments.assign(end + 1, words.end());
  std::vector<std::string> left;
  for (auto word = words.begin(); word != end;) {
    const std::size_t length = nvcc_flag_length({word, end});
    if (length == 0) left.push_back(*word++);
    for (std::size_t i = 0; i < length; ++i) request.nvcc_flags.push_back(*word++);
  }
  return left;
}

/// The command follows `--`, or else starts at the first word that is no option of `capture`'s.
std::vector<std::string> take_command(std::vector<std::string>& words) {
  auto word = words.begin() + 1;
  for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
    const bool has_value = *word == "--record" || *word == "--report";
    if (has_value && word + 1 != words.end() && word[1] != "--") ++word;
  }
  std::vector<std::string> command(word + (word != words.end() && *word == "--" ? 1 : 0),
                                   words.end());
  words.erase(word, words.end());
  return command;
}

}  // namespace

void add_scene_options(CLI::App& command, SceneOptions& options) {
  command
      .add_option(
          "FILE", options.files,
          "A .cu or .ptx file, a recording, a PyTorch trace, a volume, a JPEG, a scene, a lesson, "
          "an exported PNG "
          "or SVG, or a log of Compute Sanitizer or Nsight Compute. The window can open several")
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  for (const Field& field : fields()) add_field(command, field, options);
  command
      .add_flag("--trust", options.trust,
                "Let a scene or lesson compile its source, and read any file that it names")
      ->group("Scene");
  add_parsed(command, "--entry", options.log.entry, parse_unsigned,
             "Which error or launch of a log to take, from 1")
      ->type_name("N")
      ->group("Scene");
  command
      .add_option_function<std::string>(
          "--source-from",
          [&options](const std::string& place) { options.saved_copies = place == "scene"; },
          "Compile the files that a scene names, or the copies that it carries")
      ->transform(CLI::IsMember({"file", "scene"}, CLI::ignore_case))
      ->type_name("")
      ->group("Scene");
}

void parse_arguments(CLI::App& app, int argc, char** argv, ProgramRequest& request,
                     CaptureOptions& capture) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"-std", "--std"}, {"-arch", "--compile-for"}};
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  if (!words.empty() && words[0] == "run") words = take_program_words(words, request);
  if (!words.empty() && words[0] == "capture") capture.command = take_command(words);
  for (std::string& word : words) {
    for (const auto& [nvccs, ours] : spellings) {
      if (word.substr(0, word.find('=')) == nvccs) word.replace(0, nvccs.size(), ours);
    }
  }
  std::ranges::reverse(words);
  app.parse(words);
}

void add_lesson_options(CLI::App& command, LessonOptions& options) {
  add_parsed(
      command, "--lesson", options.name, [](const std::string& name) { return name; },
      "A lesson that `dim3viz lessons` lists, or a lesson's file")
      ->type_name("NAME");
  add_parsed(command, "--page", options.page, parse_unsigned, "A page of the lesson, from 1")
      ->type_name("N");
}

void add_export_options(CLI::App& command, ExportOptions& options) {
  command
      .add_option("-o,--output", options.output,
                  "The .png, .svg, .pdf or .gif picture, the .html page or the .json scene to "
                  "write. A lesson is a .pdf, an .html page, or numbered pictures: NAME-%d.png")
      ->required()
      ->type_name("OUT");
  add_parsed(command, "--size", options.settings.size, parse_picture_size,
             "In pixels (default: 1920x1080, or 1280x720 for a GIF)")
      ->type_name("WxH");
  command.add_flag("--transparent", options.settings.transparent, "Leave the background clear");
  Animation& animation = options.settings.animation;
  command
      .add_option("--animate", animation.what,
                  "A GIF's motion: orbit, play, barriers, or a sweep such as stride=1..8 or "
                  "block.x=32..1024*2")
      ->type_name("WHAT");
  add_parsed(command, "--frames", animation.frames, parse_unsigned, "A GIF's frames, 2 to 600")
      ->type_name("N");
  add_parsed(
      command, "--seconds", animation.seconds,
      [](std::string_view text) { return parse_real(text, 0.1, 600); }, "How long a GIF runs")
      ->type_name("S");
}

void add_trace_options(CLI::App& command, TraceFlags& flags) {
  command.get_option("FILE")->description(
      "A .cu or .ptx file, a recording, or a scene that has a kernel");
  command.add_flag(
      "--list", flags.list,
      "List the kernels and their arguments. With no FILE, list the built-in examples");
  command.add_flag("--sample", flags.sample,
                   "Accept a sample of the blocks, in place of a launch that would take long");
  command.add_option("--dump", flags.dump, "Write each buffer's final bytes to DIR/NAME.bin")
      ->type_name("DIR");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  ProgramRequest& request = options.request;
  command.add_option("FILE", request.files, "The program's .cu, .cpp and .c files")
      ->required()
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command.add_option("--report", options.report, "Also write the report as JSON")
      ->type_name("FILE");
  command.add_option("--record", options.record, "Write a recording, which the window opens")
      ->type_name("FILE");
  add_parsed(
      command, "--gpu", request.settings.gpu,
      [](const std::string& text) { return print_gpu(parse_gpu(text, arch_for(90))); },
      "The GPU that is modelled (default: H100)")
      ->type_name("NAME");
  command.add_flag_callback(
      "--fast", [&request] { request.settings.checks_races = false; },
      "Leave out the checks for races");
  add_parsed(
      command, "--mode", request.mode,
      [](const std::string& text) {
        Scene scene;
        assign(scene, field_named("mode"), text);
        return scene.kernel.source.mode;
      },
      "Build device code for speed (the default), or as it is written")
      ->type_name("optimised|written");
  add_parsed(
      command, "--budget", request.settings.budget,
      [](const std::string& text) { return static_cast<std::uint64_t>(parse_real(text, 1, 1e18)); },
      std::string(field_named("budget").help))
      ->type_name("N");
  command.add_flag("--on-gpu", options.on_gpu,
                   "Also run it on the real GPU, and compare its output, exit status and times");
  command.footer(
      "nvcc's options are typed as for nvcc: -I, -D, -O, -std=, -arch=, -rdc=true, -l, -Xcompiler "
      "and others.\nThe program's own arguments follow --.");
}

void add_capture_options(CLI::App& command, CaptureOptions& options) {
  command.add_option("--record", options.record, "The recording to write, which the window opens")
      ->required()
      ->type_name("FILE");
  command.add_option("--report", options.report, "Also write the report as JSON")
      ->type_name("FILE");
  command.usage("Usage: dim3viz capture --record FILE [--report FILE] -- COMMAND...");
}

void add_info_options(CLI::App& command, InfoOptions& options) {
  command
      .add_option("FILE", options.file,
                  "A volume, a folder of slices, a recording or a PyTorch trace")
      ->required()
      ->type_name("");
  add_parsed(command, "--raw", options.raw, parse_raw_format, std::string(field_named("raw").help))
      ->type_name("D:TYPE");
  add_parsed(command, "--probe", options.probe, parse_index, "Also print this voxel's value")
      ->type_name("X,Y,Z");
  add_parsed(command, "--frame", options.frame, parse_unsigned, "The frame of a 4D file, from 0")
      ->type_name("N");
}

}  // namespace dim3viz
