#include "app/window/opening.h"

#include <fmt/format.h>

#include "app/window/gui.h"

namespace dim3viz {

bool Opening::draw(glm::vec2 size, double fraction) const {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(to_imgui(size));
  ImGui::Begin("opening", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  const float width = std::min(em(24), 0.9F * size.x);
  ImGui::SetCursorPos(to_imgui(round(glm::vec2((size.x - width) / 2, size.y / 2 - em(3)))));
  ImGui::BeginGroup();
  {
    const WithFace bold(Face::bold, 1.2F);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    ImGui::Text("Opening %s", name.c_str());
    ImGui::PopTextWrapPos();
  }
  const float seconds =
      std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
  // Some work cannot tell how far it has got. ImGui's bar then goes round.
  ImGui::ProgressBar(fraction > 0 ? static_cast<float>(fraction) : -seconds / 3, {width, em(0.5F)},
                     "");
  const bool stopped = ImGui::Button("Stop (Esc)", {em(7), 0});
  ImGui::SameLine(0, em(1));
  ImGui::TextDisabled("%.0f s", std::floor(seconds));
  ImGui::EndGroup();
  ImGui::End();
  return stopped;
}

std::string name_of_input(const Scene& scene) {
  const Needs needs = needs_of(scene);
  const CompileOptions& code = scene.kernel.source;
  if (const ProgramSource& program = scene.program.source;
      (needs.code || needs.recording || needs.chronicles) && !program.empty()) {
    if (!program.example.empty()) return fmt::format("the {} example", program.example);
    return (program.files.empty() ? program.recording
                                  : std::filesystem::path(program.files.front()))
        .filename();
  }
  if (needs.code && code.file.empty()) return fmt::format("the {} example", code.example);
  std::filesystem::path file = needs.volume ? scene.source.file : "";
  if (needs.photo) file = scene.picture;
  if (needs.code) file = code.file;
  if (file.empty()) return fmt::format("the {} view", scene.view->name);
  return (file.has_filename() ? file : file.parent_path()).filename();
}

}  // namespace dim3viz
