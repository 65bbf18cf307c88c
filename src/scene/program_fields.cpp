// The fields that say which program is shown, and which part of its run.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

constexpr std::array program_keys{"program", "recording", "example-program"};

/// Its lines as they are, since spaces may be part of a name or an argument.
std::vector<std::string> whole_lines(std::string_view text) {
  constexpr std::size_t most = 255;
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(text)) {
    std::string& added = lines.emplace_back(line);
    if (added.ends_with('\r')) added.pop_back();
    if (lines.size() > most)
      throw std::invalid_argument(fmt::format("there are too many. Give up to {}.", most));
  }
  return lines;
}

std::string as_lines(const std::vector<std::string>& items) {
  return fmt::to_string(fmt::join(items, "\n"));
}

void parse_program(Scene& scene, std::string_view text) {
  std::vector<std::string> files = whole_lines(text);
  std::erase(files, "");
  show_program(scene, {.files = std::move(files)});
}

void parse_event(Scene& scene, std::string_view text) {
  scene.program.step = folded(text) == "auto" ? std::nullopt : std::optional(parse_unsigned(text));
}

void parse_launch(Scene& scene, std::string_view text) {
  const bool automatic = folded(text) == "auto";
  const unsigned number = automatic ? 0 : parse_unsigned(text);
  if (number == 0 && !automatic)
    throw std::invalid_argument("launches are counted from 1. Give 1 for the first.");
  if (has_program(scene)) choose_launch(scene, number);
}

}  // namespace

void show_program(Scene& scene, ProgramSource source) {
  if (source.empty()) return;
  CompileOptions code;
  if (!source.files.empty()) code.file = source.files.front();
  show_kernel(scene, std::move(code));
  scene.view = view_named("program");

  scene.program = {.source = std::move(source), .open = {.gpu = true}};
  choose_launch(scene, 0);
}

void choose_launch(Scene& scene, unsigned number) {
  scene.program.launch = number;
  scene.program.open = {.grid = true, .block = true, .shared = true, .gpu = scene.program.open.gpu};
  scene.kernel.own_launch = true;
  scene.launch.opt_in = false;
  scene.launch.cluster = Dim3(1);
  scene.launch.shared = scene.launch.regs = 0;
  scene.kernel.call = {.foreign = scene.kernel.call.foreign};
  scene.kernel.step.reset();
  scene.kernel.buffer.clear();
  scene.kernel.variable.clear();
  scene.kernel.rivals.clear();
  scene.data.reset();
  scene.selected.reset();
  scene.element.reset();
  scene.camera = {};
}

bool names_program(const FieldValues& values) {
  return std::ranges::any_of(program_keys, [&](const char* key) { return values.contains(key); });
}

void require_one_code(const FieldValues& values, std::string_view prefix) {
  std::vector<const char*> keys{"source", "example"};
  keys.insert(keys.begin(), program_keys.begin(), program_keys.end());
  std::erase_if(keys, [&](const char* key) { return !values.contains(key); });
  if (!names_program(values) || keys.size() == 1) return;
  throw std::invalid_argument(fmt::format("both {0}{1} and {0}{2} name the code. Keep one of them.",
                                          prefix, keys[0], keys[1]));
}

std::vector<Field> program_fields() {
  using Text = std::string_view;
  return {
      {"program", "Program", Section::custom,
       "A source file of a whole program, which the window offers to run; give it again for more",
       Typed{"FILE", parse_program, [](const Scene& s) { return as_lines(s.program.source.files); },
             true}},
      {"recording", "Recording", Section::custom,
       "A file that `run` or `capture` has recorded, or a PyTorch trace",
       Typed{"FILE", [](Scene& s, Text t) { show_program(s, {.recording = t}); },
             [](const Scene& s) { return s.program.source.recording.string(); }}},
      {"example-program", "Example program", Section::custom,
       "A whole program whose recording is built in",
       Typed{"NAME", [](Scene& s, Text t) { show_program(s, {.example = folded(t)}); },
             [](const Scene& s) { return s.program.source.example; }}},
      {"program-arg", "Arguments", Section::custom,
       "An argument for --program; give it again for more",
       Typed{"TEXT", [](Scene& s, Text t) { s.program.source.arguments = whole_lines(t); },
             [](const Scene& s) { return as_lines(s.program.source.arguments); }, true}},
      {"event", "Event", Section::custom,
       "How many of a program's events have happened, or auto to follow --time",
       Typed{"N", parse_event,
             [](const Scene& s) {
               return s.program.step ? std::to_string(*s.program.step) : "auto";
             }}},
      {"launch", "Launch", Section::custom,
       "Which of a program's launches the kernel and volume views replay, from 1",
       Typed{"N", parse_launch,
             [](const Scene& s) {
               return s.program.launch > 0 ? std::to_string(s.program.launch) : "auto";
             }}},
  };
}

}  // namespace dim3viz
