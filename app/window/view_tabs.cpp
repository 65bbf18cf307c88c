#include "app/window/view_tabs.h"

#include <imgui.h>
#include "app/window/gui.h"

namespace dim3viz {
namespace {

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

void draw_tab_shape(const Box& box, const Style& style, bool current, bool lit) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float radius = em(0.3F);
  const ImVec2 from = to_imgui(box.min), to = to_imgui(box.max);
  const ImU32 other = ImGui::GetColorU32(lit ? ImGuiCol_FrameBgHovered : ImGuiCol_WindowBg);
  list.AddRectFilled(from, to, ImGui::GetColorU32(ImGuiCol_Border), radius,
                     ImDrawFlags_RoundCornersTop);
  // The current one covers the rule under the tabs, and so joins the page below.
  list.AddRectFilled({from.x + rule_width(), from.y + rule_width()},
                     {to.x - rule_width(), to.y - (current ? 0 : rule_width())},
                     current ? packed(style.background) : other, radius,
                     ImDrawFlags_RoundCornersTop);
  if (!current) return;
  list.PushClipRect(from, {to.x, from.y + em(0.16F)}, true);
  list.AddRectFilled(from, to, packed(style.accent), radius, ImDrawFlags_RoundCornersTop);
  list.PopClipRect();
}

}  // namespace

bool ViewTab::is_current(const Scene& scene) const {
  return scene.view == view && (tab.is_current == nullptr || tab.is_current(scene));
}

void ViewTab::choose(Scene& scene) const {
  if (is_current(scene)) return;
  const bool untouched = is_untouched(scene) && !has_kernel(scene);
  if (tab.prepare != nullptr) tab.prepare(scene);
  switch_view(scene, view);
  if (untouched) use_sample_launch(scene);
  if (scene.camera.focus == Focus::free) scene.camera.focus = Focus::grid;
  scene.time = 1;
}

std::vector<ViewTab> view_tabs() {
  std::vector<ViewTab> tabs;
  for (const View* view : views()) {
    for (const Tab& tab : view->tabs) tabs.push_back({view, tab});
  }
  return tabs;
}

void draw_view_tabs(Scene& scene, const Box& box, bool enabled) {
  const Style& style = style_of(scene.theme);
  const std::vector<ViewTab> tabs = view_tabs();
  const auto count = static_cast<float>(tabs.size());
  float labels = 0;
  for (const ViewTab& each : tabs) labels += ImGui::CalcTextSize(each.tab.label).x;
  const float scale = std::clamp((box.size().x - count * em(0.6F)) / labels, 0.3F, 1.0F);
  const float padding = std::clamp((box.size().x - labels * scale) / count, 1.0F, em(1.7F));
  float left = box.min.x;
  for (const ViewTab& each : tabs) {
    const float right = left + std::floor(ImGui::CalcTextSize(each.tab.label).x * scale + padding);
    const Box tab{{std::exchange(left, right), box.min.y}, {right, box.max.y}};
    const bool current = enabled && each.is_current(scene);
    ImGui::SetCursorScreenPos(to_imgui(tab.min));
    if (ImGui::InvisibleButton(each.tab.label, to_imgui(tab.size())) && enabled) each.choose(scene);
    draw_tab_shape({tab.min + glm::vec2(0, current ? 0 : std::round(em(0.15F))),
                    tab.max - glm::vec2(2 * rule_width(), 0)},
                   style, current, enabled && ImGui::IsItemHovered());
    const WithFace face(current ? Face::bold : Face::regular, scale);
    const glm::vec2 size = to_glm(ImGui::CalcTextSize(each.tab.label));
    ImGui::GetWindowDrawList()->AddText(
        to_imgui(round(tab.centre() - size / 2.0F + glm::vec2(-rule_width(), em(0.05F)))),
        packed(current ? style.ink : style.muted, enabled ? 1 : 0.5F), each.tab.label);
  }
}

}  // namespace dim3viz
