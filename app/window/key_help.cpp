#include "app/window/key_help.h"

#include <array>
#include <utility>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

constexpr auto keys = std::to_array<std::pair<const char*, const char*>>({
    {"Wheel, = and -", "Zoom"},
    {"Drag", "Pan, or orbit in 3D"},
    {"Right drag", "Pan"},
    {"Click", "Select a thread"},
    {"Double click", "Go to its block"},
    {"Up, Down", "Choose a slider"},
    {"Left, Right", "Step it"},
    {"F", "Fit the whole grid"},
    {"Space", "Spin, in 3D"},
    {"T", "Light or dark"},
    {"S", "Save a picture"},
    {"Ctrl+S", "Save the scene"},
    {"O", "Open"},
    {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
    {"Home", "The first screen"},
    {"P or F5", "Present"},
    {"Page Up, Down", "Last or next scene"},
    {"Esc", "Close, stop or deselect"},
    {"?", "This list"},
    {"Ctrl+Q", "Quit"},
});

}  // namespace

void draw_key_help() {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), em(0.1F)});
  if (ImGui::BeginTable("list", 4)) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto& [key, meaning] = keys[i / 2 + i % 2 * keys.size() / 2];  // Down, then across.
      ImGui::TableNextColumn();
      heading(key);
      ImGui::TableNextColumn();
      text(meaning);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace dim3viz
