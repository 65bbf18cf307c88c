#include "app/window/view_tabs.h"

#include <imgui.h>
#include "app/window/gui.h"

namespace dim3viz {
namespace {

constexpr std::size_t first_row = 5;

/// The first screen's launch, or a view's sample, is not the user's work.
bool is_untouched(const Scene& scene) {
  Scene sample = welcome_scene();
  if (scene.launch == sample.launch && !scene.data) return true;
  sample.view = scene.view;
  use_sample_launch(sample);
  return !scene.data && scene.launch.block == sample.launch.block &&
         scene.auto_grid == sample.auto_grid &&
         (scene.auto_grid || scene.launch.grid == sample.launch.grid);
}

void choose(Scene& scene, const View* view, const Tab& tab) {
  const bool untouched = is_untouched(scene) && !has_kernel(scene);
  if (tab.prepare != nullptr) tab.prepare(scene);
  switch_view(scene, view);
  if (untouched) use_sample_launch(scene);
  if (scene.camera.focus == Focus::free) scene.camera.focus = Focus::grid;
  scene.time = 1;
}

}  // namespace

void draw_view_tabs(Scene& scene) {
  const float room = ImGui::GetContentRegionAvail().x, gap = ImGui::GetStyle().ItemSpacing.x;
  const Style& style = style_of(scene.theme);
  const float height = em(1.3F);
  const WithFace bold(Face::bold, 0.9F);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  std::vector<std::pair<const View*, Tab>> tabs;
  for (const View* view : views()) {
    for (const Tab& tab : view->tabs) tabs.emplace_back(view, tab);
  }
  // The first row's buttons share the room that their labels leave.
  float spare = room + gap;
  for (const auto& [view, tab] : std::span(tabs).first(first_row))
    spare -= ImGui::CalcTextSize(tab.label).x + gap;
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    const auto& [view, tab] = tabs[i];
    const bool current = scene.view == view && (tab.is_current == nullptr || tab.is_current(scene));
    if (i < first_row ? i != 0 : (i - first_row) % 3 != 0) ImGui::SameLine();
    const bool above = i < first_row;
    const ImVec2 size{
        above ? ImGui::CalcTextSize(tab.label).x + spare / first_row : (room - 2 * gap) / 3,
        height};
    if (current) {
      for (const ImGuiCol slot : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
        ImGui::PushStyleColor(slot, to_imgui(style.accent));
      ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(ink_on(style.accent)));
    }
    if (ImGui::Button(tab.label, size) && !current) choose(scene, view, tab);
    if (current) ImGui::PopStyleColor(4);
  }
  ImGui::PopStyleVar();
}

}  // namespace dim3viz
