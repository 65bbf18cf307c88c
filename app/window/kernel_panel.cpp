#include "app/window/kernel_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>
#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/text.h"
#include "subject/kernel_run.h"
#include "subject/program.h"
#include "subject/replay.h"
#include "views/views.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

/// A long name takes room from its value, up to half the row. It is whole in its tooltip.
std::optional<std::string> named_entry(const std::string& name, const std::string& value, bool own,
                                       const std::string& help) {
  ImGui::PushID(name.c_str());
  labelled(shortened(name, {1}, 8));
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

void file_combo(Scene& scene) {
  const CompileOptions source = scene.kernel.source;
  labelled("File");
  const std::string name =
      source.file.empty() ? "Example: " + source.example : source.file.filename().string();
  if (!ImGui::BeginCombo("##file", name.c_str(), ImGuiComboFlags_HeightLarge)) return;
  ImGui::TextDisabled("Drop or open a .cu file, or try:");
  for (const std::string& example : example_names()) {
    if (!ImGui::Selectable(example.c_str(), source.file.empty() && example == source.example))
      continue;
    show_kernel(scene, {.example = example});
    scene.kernel.trusted = true;
    scene.launch.shared = 0;
  }
  ImGui::EndCombo();
}

void take_own_launch(Scene& scene) {
  scene.kernel.own_launch = true;
  scene.kernel.call.arguments.clear();
  scene.launch.shared = 0;
}

void kernel_combo(Scene& scene, const LoadedCode& code, const ptx::Kernel& current) {
  labelled("Kernel");
  if (!ImGui::BeginCombo("##kernel", current.name.c_str(), ImGuiComboFlags_HeightLarge)) return;
  for (const ptx::Kernel& kernel : code.compiled.kernels) {
    const std::string name = code.unique_name(kernel);
    if (!ImGui::Selectable(name.c_str(), &kernel == &current)) continue;
    scene.kernel.call.name = name;
    scene.kernel.call.then.clear();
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
        named_entry("#" + macro.name, std::to_string(macro.value), own,
                    fmt::format("#define {}. Clear it for the file's own value.", macro.name));
    if (!typed) continue;
    set_named(definitions, macro.name, *typed);
    scene.kernel.trusted = true;
  }
}

void argument_entries(Scene& scene, const Plan& plan) {
  for (const Argument& argument : plan.arguments) {
    const ptx::Input& input = argument.input;
    const bool is_number = input.kind == ptx::Input::value && input.count == 1;
    const auto typed = named_entry(
        input.name, argument.value, argument.origin != Origin::guessed,
        fmt::format("{} {}. {} Clear it for the default.", input.type_name(), input.name,
                    is_number ? "A number."
                              : "A size such as 64x64, with :zeros, :ones, :iota, :modK or "
                                ":random; [3,1,4]; or @FILE."));
    if (typed) set_named(scene.kernel.call.arguments, input.name, *typed);
  }
}

void list_entry(const char* name, Scene& scene, Status& status) {
  const Field& field = field_named(name);
  std::string text = value_text(field, scene);
  heading(std::string(field.label).c_str());
  const WithFace mono(Face::mono, 0.85F);
  const float lines = std::min(6.0F, static_cast<float>(std::ranges::count(text, '\n')) + 2);
  ImGui::InputTextMultiline(fmt::format("##{}", name).c_str(), &text, {-FLT_MIN, em(lines + 0.6F)});
  if (ImGui::IsItemDeactivatedAfterEdit()) {
    status.attempt([&] { assign(scene, field, text); });
    scene.kernel.trusted = true;
  }
  tooltip(fmt::format("{}. Write one on each line, then click elsewhere to run them.", field.help));
}

/// A recorded launch's code is fixed, but its arguments are not.
void replay_controls(Scene& scene, const Replay& replay, const KernelPass& pass, Status& status) {
  labelled("Launch");
  if (auto number = static_cast<int>(replay.number); ImGui::InputInt("##launch", &number)) {
    const auto count = static_cast<int>(launch_events(*replay.recording).size());
    choose_launch(scene, static_cast<unsigned>(std::clamp(number, 1, count)));
  }
  tooltip("Which of the program's launches to replay.");
  argument_entries(scene, pass);
  if (ImGui::Button("As it was recorded", {-FLT_MIN, 0})) choose_launch(scene, replay.number);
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

void source_controls(Scene& scene, const Subject& subject, Status& status) {
  if (!subject.run) return;
  const KernelPass& first = subject.run->passes.front();
  if (const auto& replay = subject.code->replay)
    return replay_controls(scene, *replay, first, status);
  file_combo(scene);
  kernel_combo(scene, *subject.code, *first.kernel);
  template_entries(scene, *subject.code, *first.kernel);
  macro_entries(scene, *subject.code);
  argument_entries(scene, first);
  if (bool optimised = scene.kernel.source.mode == Mode::optimised;
      ImGui::Checkbox("Optimised", &optimised))
    scene.kernel.source.mode = optimised ? Mode::optimised : Mode::written;
  tooltip(
      "Trace the kernel as it is compiled for speed. When this is off, every branch and access "
      "stays where the source has it.");
  ImGui::SameLine();
  if (ImGui::Button("Its own launch", {-FLT_MIN, 0})) take_own_launch(scene);
  tooltip(
      "Use the <<<grid, block>>> that the file gives this kernel, or a small launch if it gives "
      "none.");
  if (!first.trace.complete || scene.kernel.call.all_blocks)
    field_widget(field_named("all-blocks"), scene, status);
  list_entry("then", scene, status);
}

void trace_controls(Scene& scene, const Subject& subject, Status& status) {
  static const bool has_gpu = present_gpu().has_value();
  KernelSettings& kernel = scene.kernel;
  const std::pair before{kernel.figure, kernel.on_gpu};
  section_widgets(Section::view, scene, status);
  if (kernel.figure == KernelFigure::roofline) list_entry("rival", scene, status);
  if (has_gpu || kernel.on_gpu) field_widget(field_named("on-gpu"), scene, status);
  if (before != std::pair{kernel.figure, kernel.on_gpu} &&
      (kernel.on_gpu || kernel.figure == KernelFigure::sweep))
    kernel.trusted = true;
  if (subject.run) volume_buttons(scene, *subject.run);
}

void step_timeline(Scene& scene, const Subject& subject, bool forward, bool to_barrier) {
  const Track track = track_of(subject);
  const unsigned now = track.position(scene);
  unsigned next = forward ? now + 1 : now - std::min(now, 1U);
  if (to_barrier && !track.marks.empty()) {
    const auto after = std::ranges::upper_bound(track.marks, now),
               at = std::ranges::lower_bound(track.marks, now);
    if (forward && now < track.last) next = after != track.marks.end() ? *after : track.last;
    if (!forward) next = at == track.marks.begin() ? 0 : *std::prev(at);
  }
  // It rests at its end, from which a step forward starts it again.
  if (track.last > 0) timeline_step(scene) = next > track.last ? 0 : next;
}

void timeline_buttons(Scene& scene, const Subject& subject) {
  const ImVec2 quarter{(ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4,
                       0};
  constexpr std::array labels{"«", "‹", "›", "»"};
  const char* mark = needs_of(scene).recording ? "launch" : "barrier";
  const std::array<std::string, 4> helps{fmt::format("Back a {} (Shift+,)", mark),
                                         "Back a step (,)", "On a step (.)",
                                         fmt::format("On to a {} (Shift+.)", mark)};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::Button(labels.at(i), quarter)) step_timeline(scene, subject, i >= 2, i % 3 == 0);
    tooltip(helps.at(i));
  }
}

}  // namespace dim3viz
