#include "app/window/kernel_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>
#include "app/window/gui.h"
#include "app/window/typed_path.h"
#include "app/window/widgets.h"
#include "base/text.h"
#include "scene/feeding.h"
#include "subject/kernel_run.h"
#include "subject/program.h"
#include "subject/replay.h"

#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

/// A long name takes room from its value, up to half the row. It is whole in its tooltip. `after`
/// is kept free at the row's end.
std::optional<std::string> named_entry(const std::string& name, const std::string& value, bool own,
                                       const std::string& help, float after = FLT_MIN) {
  ImGui::PushID(name.c_str());
  labelled(elided(name, ImGui::GetContentRegionAvail().x / 2));
  ImGui::SetNextItemWidth(-after);
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetColorU32(own ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  auto typed = text_entry("##value", value);
  ImGui::PopStyleColor();
  tooltip(help);
  ImGui::PopID();
  return typed;
}

/// Nothing typed takes the setting away.
void set_named(std::vector<std::string>& list, const std::string& name, std::string_view typed) {
  std::erase_if(list, [&](std::string_view item) { return setting_name(item) == name; });
  if (!trimmed(typed).empty()) list.push_back(fmt::format("{}={}", name, trimmed(typed)));
}

void take_own_launch(Scene& scene) {
  scene.kernel.own_launch = true;
  scene.kernel.call.arguments.clear();
  scene.launch.shared = 0;
}

void kernel_combo(Scene& scene, const LoadedCode& code, const ptx::Kernel& current) {
  labelled("Kernel");
  if (!begin_list("##kernel", current.name)) return;
  for (const ptx::Kernel& kernel : code.compiled.kernels) {
    const std::string name = code.unique_name(kernel);
    if (!ImGui::Selectable(name.c_str(), &kernel == &current)) continue;
    scene.kernel.call.name = name;
    scene.kernel.call.then.clear();
    scene.kernel.call.swaps.clear();
    scene.kernel.call.repeat = 0;
    scene.kernel.buffer.clear();
    scene.element.reset();
    if (written_launch(code.compiled, kernel)) take_own_launch(scene);
  }
  ImGui::EndCombo();
}

void template_entries(Scene& scene, const LoadedCode& code, const ptx::Kernel& kernel) {
  const std::size_t opening = kernel.name.find('<');
  if (opening == std::string::npos || !kernel.name.ends_with('>')) return;
  const std::string name = kernel.name.substr(0, opening);
  const auto declared = std::ranges::find(code.compiled.templates, name, &KernelTemplate::name);
  auto values = split_arguments(kernel.name.substr(opening + 1, kernel.name.size() - opening - 2));
  for (std::size_t i = 0; declared != code.compiled.templates.end() &&
                          i < std::min(values.size(), declared->parameters.size());
       ++i) {
    const std::string& parameter = declared->parameters[i].name;
    const auto typed = named_entry(fmt::format("<{}>", parameter), values[i], true,
                                   "The template argument " + parameter);
    if (!typed || trimmed(*typed).empty()) continue;
    values[i] = *typed;
    scene.kernel.call.name = fmt::format("{}<{}>", name, fmt::join(values, ", "));
    scene.kernel.trusted = true;
  }
}

void macro_entries(Scene& scene, const LoadedCode& code) {
  auto& definitions = scene.kernel.source.definitions;
  for (const Macro& macro : code.compiled.macros) {
    const bool own = std::ranges::any_of(
        definitions, [&](const std::string& item) { return setting_name(item) == macro.name; });
    const auto typed =
        named_entry(macro.name + " (macro)", std::to_string(macro.value), own,
                    fmt::format("#define {}. Clear it for the file's own value.", macro.name));
    if (!typed) continue;
    set_named(definitions, macro.name, *typed);
    scene.kernel.trusted = true;
  }
}

void argument_entries(Scene& scene, const Plan& plan, FileChooser& files) {
  for (const Argument& argument : plan.arguments) {
    const ptx::Input& input = argument.input;
    const bool is_number = input.kind == ptx::Input::value && input.count == 1;
    const bool takes_file = input.kind != ptx::Input::value;
    const auto typed = named_entry(
        input.name, argument.value, argument.origin != Origin::guessed,
        fmt::format("{} {}. {} Clear it for the default.", input.type_name(), input.name,
                    is_number ? "A number."
                              : "A size such as 64x64, with :zeros, :ones, :iota, :modK or "
                                ":random; [3,1,4]; or @FILE."),
        takes_file ? FileChooser::button_room() : FLT_MIN);
    if (typed) set_named(scene.kernel.call.arguments, input.name, *typed);
    if (!takes_file) continue;
    files.browse_button({.title = "Choose the data for " + input.name,
                         .then = [&scene, name = input.name](const Destination& file) {
                           set_named(scene.kernel.call.arguments, name, "@" + file.path.string());
                         }});
  }
}

/// A field that names a file or a folder.
void path_entry(const char* name, const char* label, FileRequest request, Scene& scene,
                Status& status, FileChooser& files) {
  const Field& field = field_named(name);
  request.then = [&scene, &field](const Destination& file) {
    assign(scene, field, file.path.string());
    scene.kernel.trusted = true;
  };
  labelled(label);
  ImGui::SetNextItemWidth(-FileChooser::button_room());
  if (const auto typed = text_entry(fmt::format("##{}", name).c_str(), value_text(field, scene)))
    status.attempt([&] { request.then({typed_path(*typed)}); });
  tooltip(field.help);
  files.browse_button(std::move(request));
}

/// What the user types here may be compiled.
void launches_entry(const char* name, Scene& scene, Status& status) {
  const Field& field = field_named(name);
  heading(std::string(field.label).c_str());
  if (lines_entry(field, scene, status)) scene.kernel.trusted = true;
}

/// A recorded launch's code is fixed, but its arguments are not.
void replay_controls(Scene& scene, const Replay& replay, const KernelPass& pass, Status& status,
                     FileChooser& files) {
  labelled("Launch");
  if (auto number = static_cast<int>(replay.number); ImGui::InputInt("##launch", &number)) {
    const auto count = static_cast<int>(launch_events(*replay.recording).size());
    choose_launch(scene, static_cast<unsigned>(std::clamp(number, 1, count)));
  }
  tooltip("Which of the program's launches to replay.");
  argument_entries(scene, pass, files);
  if (ImGui::Button("Restore the recorded arguments", {-FLT_MIN, 0}))
    choose_launch(scene, replay.number);
  if (!pass.trace.complete || scene.kernel.call.all_blocks)
    field_widget(field_named("all-blocks"), scene, status);
}

void volume_buttons(Scene& scene, const KernelRun& run) {
  for (const auto& [name, held] : final_buffers(run.passes)) {
    if (rank(held.buffer->size) == 3 &&
        ImGui::Button(fmt::format("Show {} as a volume", name).c_str(), {-FLT_MIN, 0}))
      show_buffer(scene, name);
  }
}

}  // namespace

void kernel_choice(Scene& scene, const Subject& subject) {
  if (subject.run && !subject.code->replay)
    kernel_combo(scene, *subject.code, *subject.run->passes.front().kernel);
}

void source_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files) {
  if (!subject.run || !section("Arguments")) return;
  const KernelPass& first = subject.run->passes.front();
  if (const auto& replay = subject.code->replay)
    return replay_controls(scene, *replay, first, status, files);
  template_entries(scene, *subject.code, *first.kernel);
  macro_entries(scene, *subject.code);
  argument_entries(scene, first, files);
  if (ImGui::Button("Reset the launch and arguments", {-FLT_MIN, 0})) take_own_launch(scene);
  tooltip(
      "Use the <<<grid, block>>> that the file gives this kernel, or a small launch if it gives "
      "none.");
  if ((!first.trace.complete && !subject.result) || scene.kernel.call.all_blocks)
    field_widget(field_named("all-blocks"), scene, status);
}

void compile_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files) {
  if (!subject.run || subject.code->replay || !section("Compiling and running", false)) return;
  if (bool optimised = scene.kernel.source.mode == Mode::optimised;
      ImGui::Checkbox("Trace the optimised code", &optimised))
    scene.kernel.source.mode = optimised ? Mode::optimised : Mode::written;
  tooltip(
      "Trace the kernel as it is compiled for speed. When this is off, every branch and access "
      "stays where the source has it.");
  path_entry("include", "Headers",
             {.title = "Choose a folder of headers", .purpose = FileRequest::folder}, scene, status,
             files);
  launches_entry("then", scene, status);
}

void comparison_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files) {
  if (!subject.run || subject.code->replay || !section("Compare with a reference", false)) return;
  path_entry("against", "File",
             {.title = "Choose the reference kernel",
              .start = scene.kernel.reference.source.file,
              .endings = {".cu", ".cuh", ".ptx"}},
             scene, status, files);
  if (scene.kernel.reference.source.file.empty()) return;
  for (const char* name : {"against-kernel", "tolerance"})
    field_widget(field_named(name), scene, status);
}

void trace_controls(Scene& scene, const Subject& subject, Status& status) {
  static const bool has_gpu = present_gpu().has_value();
  KernelSettings& kernel = scene.kernel;
  const std::pair before{kernel.figure, kernel.on_gpu};
  section_widgets(Section::view, scene, status);
  if (kernel.figure == KernelFigure::roofline || kernel.figure == KernelFigure::time)
    launches_entry("rival", scene, status);
  if (has_gpu || kernel.on_gpu) field_widget(field_named("on-gpu"), scene, status);
  if (before != std::pair{kernel.figure, kernel.on_gpu} &&
      (kernel.on_gpu || kernel.figure == KernelFigure::sweep))
    kernel.trusted = true;
  if (subject.binding &&
      ImGui::Button(is_fed_photo(scene) ? "Show the photo" : "Show the volume", {-FLT_MIN, 0}))
    show_buffer(scene, "");
  if (subject.run && !subject.binding) volume_buttons(scene, *subject.run);
}

}  // namespace dim3viz
