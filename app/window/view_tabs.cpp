#include "app/window/view_tabs.h"

#include "app/window/gui.h"

namespace dim3viz {

void draw_view_tabs(Scene& scene) {
  struct Tab {
    const char* label;
    View view;
    bool solid;
  };
  const ImVec2 third{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3,
                     em(1.5F)};
  const Style& style = style_of(scene.theme);
  const WithFace bold(Face::bold);
  for (const Tab& tab : {Tab{"Flat", View::layout, false}, Tab{"3D", View::layout, true},
                         Tab{"Volume", View::volume, scene.solid}}) {
    const bool current = scene.view == tab.view && scene.solid == tab.solid;
    if (current) {
      for (const ImGuiCol slot : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
        ImGui::PushStyleColor(slot, to_imgui(style.accent));
      ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(ink_on(style.accent)));
    }
    if (ImGui::Button(tab.label, third) && !current) {
      switch_view(scene, tab.view);
      scene.solid = tab.solid;
      if (scene.camera.focus == Focus::free) scene.camera.focus = Focus::grid;
    }
    if (current) ImGui::PopStyleColor(4);
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

}  // namespace dim3viz
