#include "app/window/program_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>
#include <iomanip>
#include <sstream>
#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/text.h"

#include "subject/program.h"
#include "views/program/narration.h"
#include "views/timeline/navigation.h"
#include "views/views.h"

namespace dim3viz {
namespace {

/// A word in single or double quotes may have spaces.
std::vector<std::string> typed_words(const std::string& line) {
  std::vector<std::string> words;
  for (std::istringstream rest(line); !(rest >> std::ws).eof();)
    rest >> std::quoted(words.emplace_back(), rest.peek() == '\'' ? '\'' : '"');
  return words;
}

std::string as_typed(const std::vector<std::string>& words) {
  std::ostringstream line;
  for (const std::string& word : words) {
    if (line.tellp() > 0) line << ' ';
    const bool plain = !word.empty() && word.find_first_of(" \t\"'") == std::string::npos;
    plain ? line << word : line << std::quoted(word);
  }
  return line.str();
}

/// The step of the latest launch in the program view, or before any has happened, of the first.
std::optional<unsigned> launch_step(const Subject& subject) {
  const Track track = track_of(subject);
  if (track.marks.empty()) return std::nullopt;
  const auto after = std::ranges::upper_bound(track.marks, track.position(subject.scene));
  return after == track.marks.begin() ? *after : *std::prev(after);
}

bool may_be_a_volume(const Recording& recording, unsigned place) {
  const recorded::Event& event = recording.events[place];
  return event.launched->launch.dimensions() > 1 ||
         std::ranges::any_of(event.writes, [&](const recorded::Part& part) {
           return recording.buffers[part.buffer].pitch > 0;
         });
}

bool words_entry(const char* label, const char* hint, std::string& words, const char* help) {
  labelled(label);
  const bool entered = ImGui::InputTextWithHint(
      fmt::format("##{}", label).c_str(), hint, &words,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  tooltip(help);
  return entered;
}

}  // namespace

bool ProgramPanel::can_run(const Subject& subject) {
  return subject.recording && !subject.scene.program.source.files.empty() &&
         (subject.recording->has_run || needs_of(subject.scene).recording || subject.chronicles);
}

void ProgramPanel::follow(const Scene& scene) {
  if (std::exchange(files_, scene.program.source.files) == files_) return;
  arguments_ = as_typed(scene.program.source.arguments);
  std::vector<std::string> options;
  // What a stranger's scene asks of nvcc is left out.
  if (scene.kernel.trusted) {
    for (const std::string& folder : scene.kernel.source.include_folders)
      options.push_back("-I" + folder);
  }
  options_ = as_typed(options);
}

void ProgramPanel::run(Workspace& workspace, Status& status) {
  status.attempt([&] { workspace.run(typed_words(arguments_), typed_words(options_)); });
}

void ProgramPanel::draw_progress(Workspace& workspace) const {
  const auto fraction = static_cast<float>(workspace.running().value_or(0));
  // A program cannot tell how far it has got. ImGui's bar then goes round.
  ImGui::ProgressBar(fraction > 0 ? fraction : -static_cast<float>(ImGui::GetTime()) / 3,
                     {ImGui::GetContentRegionAvail().x - em(5.6F), 0}, "Running");
  ImGui::SameLine();
  if (ImGui::Button("Stop (Esc)", {-FLT_MIN, 0})) workspace.stop_running();
}

void ProgramPanel::draw_run_controls(Workspace& workspace, Status& status) {
  if (!can_run(workspace.subject())) return;
  bool asked = false;
  if (workspace.running()) {
    draw_progress(workspace);
  } else {
    asked = ImGui::Button("Run the program (R)", {-FLT_MIN, 0});
    tooltip(
        "Build it with nvcc, and run it on this computer. It runs again when its file is saved.");
  }
  asked = words_entry(
              "Arguments", "none", arguments_,
              "The program's arguments, with quotes around any that has spaces. Enter runs it.") ||
          asked;
  asked = words_entry("nvcc options", "none", options_,
                      "nvcc's options, such as -I and -D. Enter runs the program.") ||
          asked;
  if (asked) run(workspace, status);
}

void ProgramPanel::draw_output() {
  if (output_.empty()) return ImGui::TextDisabled("The program printed nothing.");
  {
    const WithFace mono(Face::mono, 0.85F);
    const auto lines = static_cast<float>(std::min<std::size_t>(output_.size(), 12));
    ImGui::BeginChild("output", {0, lines * ImGui::GetTextLineHeightWithSpacing() + em(2)},
                      ImGuiChildFlags_Borders, ImGuiWindowFlags_HorizontalScrollbar);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(output_.size()));
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
        text(story::printable(output_[static_cast<std::size_t>(i)]));
    }
    ImGui::EndChild();
  }
  if (ImGui::Button("Copy the output", {-FLT_MIN, 0}))
    ImGui::SetClipboardText(listed_->output.c_str());
}

void ProgramPanel::draw_results(const Subject& subject) {
  if (!subject.recording || !subject.recording->has_run) return;
  if (std::exchange(listed_, subject.recording) != listed_) {
    output_ = lines_of(listed_->output);
    if (!output_.empty() && output_.back().empty()) output_.pop_back();
  }
  if (section("Output")) draw_output();
}

void ProgramPanel::draw_offer(Workspace& workspace, Status& status, const Box& figure) {
  const Subject& subject = workspace.subject();
  if (!can_run(subject) || subject.recording->has_run || workspace.obstacle()) return;
  const float across = std::min(em(21), figure.size().x);
  const float x = std::min(glm::mix(figure.min.x, figure.max.x, 0.7F), figure.max.x - across / 2);
  ImGui::SetNextWindowPos({x, figure.centre().y}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({across, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1), em(1)});
  ImGui::Begin("offer", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  heading(workspace.running() ? "Building and running the program" : "Run this program?");
  ImGui::TextWrapped("%.600s", fmt::format("{} {}", fmt::join(files_, " "), arguments_).c_str());
  if (workspace.running()) {
    draw_progress(workspace);
  } else {
    ImGui::TextWrapped(
        "Its host code runs on this computer, and can do whatever you can. Its kernels need no "
        "GPU.");
    if (main_button("Run it (R)", {-FLT_MIN, em(2)})) run(workspace, status);
    if (ImGui::Button("Only trace one of its kernels (K)", {-FLT_MIN, 0}))
      switch_view(workspace.scene(), view_named("kernel"));
  }
  ImGui::End();
}

void launch_buttons(Scene& scene, const Subject& subject) {
  if (!subject.recording || !subject.recording->has_run || subject.chronicles) return;
  if (!needs_of(subject.scene).recording) {
    if (ImGui::Button("Back to the program (K)", {-FLT_MIN, 0})) cross_over(scene, subject);
    return;
  }
  const ImVec2 whole{-FLT_MIN, 0};
  const auto step = launch_step(subject);
  ImGui::BeginDisabled(!step || !subject.recording->events[*step - 1].launched->before);
  if (ImGui::Button("Open the launch as a kernel (K)", whole)) cross_over(scene, subject);
  tooltip("Open the latest launch in the kernel view, with its real arguments and data.");
  ImGui::BeginDisabled(!step || !may_be_a_volume(*subject.recording, *step - 1));
  if (ImGui::Button("Show its output as a volume", whole) && step)
    assign_all(scene, open_launch(*subject.recording, *step - 1, true), "");
  tooltip("Show what the latest launch wrote in the volume view, if it has rows.");
  ImGui::EndDisabled();
  ImGui::EndDisabled();
}

void cross_over(Scene& scene, const Subject& subject) {
  if (subject.chronicles && subject.recording->has_run)
    return assign_all(scene, timeline::open_selection(subject), "");
  if (!needs_of(subject.scene).recording) return switch_view(scene, view_named("program"));
  if (!subject.recording->has_run) return switch_view(scene, view_named("kernel"));
  if (const auto step = launch_step(subject))
    assign_all(scene, open_launch(*subject.recording, *step - 1), "");
}

}  // namespace dim3viz
