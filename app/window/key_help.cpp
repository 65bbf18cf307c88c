#include "app/window/key_help.h"

#include "app/window/gui.h"
#include "app/window/keys.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

/// One with no input is a heading.
struct HelpRow {
  std::string meaning, input;
};

std::vector<HelpRow> help_rows(const std::vector<Menu>& menus, bool presenting) {
  std::vector<HelpRow> rows{{"Mouse"},
                            {"Select", "Click"},
                            {"Go to its block", "Double click"},
                            {"More", "Right click"},
                            {"Move, or turn in 3D", "Drag"},
                            {"Zoom", "Wheel"},
                            {"Sliders"},
                            {"Choose one", "Up, Down"},
                            {"Change it by one", presenting ? "Ctrl+Left, Right" : "Left, Right"},
                            {"By a power of two", "Shift+Left, Right"}};
  for (const Menu& menu : menus) {
    rows.push_back({menu.name});
    for (const Command& command : menu.commands) {
      if (!command.keys.empty()) rows.push_back({command.label, chord_name(command.keys.front())});
    }
  }
  return rows;
}

}  // namespace

bool draw_key_help(const std::vector<Menu>& menus, bool presenting) {
  const std::vector<HelpRow> rows = help_rows(menus, presenting);
  const glm::vec2 window = to_glm(ImGui::GetIO().DisplaySize);
  const float scale = std::min({1.0F, window.x / em(53), window.y / em(30)});
  const WithFace face(Face::regular, scale);
  ImGui::SetNextWindowPos(to_imgui(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, to_imgui(window));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8F), em(0.6F)});
  ImGui::Begin(
      "keys", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  constexpr std::size_t columns = 3;
  std::size_t column = 1, done = 0;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
  ImGui::BeginGroup();
  for (const auto& [meaning, input] : rows) {
    // A new column starts at the first heading that is near its share.
    if (input.empty() && column < columns && done + 4 >= column * rows.size() / columns) {
      ImGui::EndGroup();
      ImGui::SameLine(0, em(1.5F));
      ImGui::BeginGroup();
      ++column;
    }
    ++done;
    if (input.empty()) {
      const WithFace bold(Face::bold);
      text(meaning);
      continue;
    }
    text(meaning);
    ImGui::SameLine(em(15.5F) - ImGui::CalcTextSize(input.c_str()).x);
    ImGui::TextDisabled("%s", input.c_str());
  }
  ImGui::EndGroup();
  ImGui::PopStyleVar();
  const bool stays = !ImGui::IsWindowHovered() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left) ||
                     ImGui::IsAnyItemActive();
  ImGui::End();
  return stays;
}

}  // namespace dim3viz
