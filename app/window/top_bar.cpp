#include "app/window/top_bar.h"

#include "app/window/gui.h"
#include "app/window/keys.h"
#include "app/window/saving.h"
#include "app/window/view_tabs.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

/// Returns what the user has chosen, if anything.
std::function<void()> draw_menu(const Menu& menu) {
  std::function<void()> chosen;
  if (!ImGui::BeginMenu(menu.name)) return chosen;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.35F));
  for (const Command& command : menu.commands) {
    if (command.has(Command::starts_group)) ImGui::Separator();
    const std::string keys = command.keys.empty() ? "" : chord_name(command.keys.front());
    if (!command.has(Command::submenu)) {
      if (ImGui::MenuItem(command.label.c_str(), keys.c_str(), command.checked, command.enabled))
        chosen = command.act;
    } else if (ImGui::BeginMenu(command.label.c_str(), command.enabled)) {
      command.act();
      ImGui::EndMenu();
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndMenu();
  return chosen;
}

void draw_menus(Desk& desk) {
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, em(0.8F));
  std::function<void()> chosen;
  if (ImGui::BeginMenuBar()) {
    for (const Menu& menu : menus_of(desk)) {
      if (auto own = draw_menu(menu)) chosen = std::move(own);
    }
    ImGui::EndMenuBar();
  }
  ImGui::PopStyleVar();
  if (chosen) chosen();
}

}  // namespace

Box draw_top_bar(Desk& desk, const Box& room) {
  const float menus = ImGui::GetFrameHeight(), margin = ImGui::GetStyle().WindowPadding.x;
  const Box box{room.min, {room.max.x, room.min.y + std::round(menus + em(1.7F))}};
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_MenuBarBg));
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
  begin_fixed(
      "top", box,
      ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  draw_menus(desk);
  draw_rule({box.min.x, box.max.y - rule_width()}, box.max);

  const float width = std::round(em(box.size().x < em(42) ? 3.7F : 5));
  const float left = box.max.x - margin - 2 * width - ImGui::GetStyle().ItemSpacing.x;
  const float top = box.min.y + menus;
  draw_view_tabs(desk.session.scene(),
                 {{margin, top + std::round(em(0.15F))}, {left - margin / 2, box.max.y}},
                 !desk.session.asking());
  ImGui::SetCursorScreenPos({left, top + std::round(em(0.2F))});
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_FrameBg));
  if (ImGui::Button("Export…", {width, 0})) ask_to_export(desk);
  ImGui::PopStyleColor();
  tooltip("Save the figure as a picture, an animation or a web page (Ctrl+E).");
  ImGui::SameLine();
  if (main_button("Present", {width, 0})) desk.set_presenting(true);
  tooltip("Give the figure the whole screen (P or F5).");
  ImGui::End();
  return {{room.min.x, box.max.y}, room.max};
}

}  // namespace dim3viz
