#include "app/window/time_input.h"

#include "app/window/gui.h"
#include "app/window/link_input.h"
#include "app/window/widgets.h"
#include "views/timeline/navigation.h"

namespace dim3viz {
namespace {

/// With Shift, a drag marks the time to zoom to.
void mark_time(Scene& scene, const Subject& subject, const Figure& figure,
               const Placement& placement, float from, float to) {
  const Viewport& viewport = figure.viewport;
  const Box marked =
      Box{{std::min(from, to), 0}, {std::max(from, to), figure.size.y}}.within(viewport.area);
  if (marked.empty()) return;
  if (ImGui::IsItemDeactivated()) {
    return timeline::show_range(
        scene, subject,
        {viewport.projection.unproject(marked.min).x, viewport.projection.unproject(marked.max).x});
  }
  const Box box = placement.to_window(marked);
  ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(box.min), to_imgui(box.max),
                                            packed(style_of(scene.theme).accent, 0.25F));
}

void turn_wheel(Scene& scene, const Subject& subject, const Figure& figure, float x) {
  const ImGuiIO& io = ImGui::GetIO();
  const Viewport& viewport = figure.viewport;
  if (io.KeyCtrl) return timeline::scroll_rows(scene, subject, io.MouseWheel > 0 ? -4 : 4);
  if (io.MouseWheel == 0)
    return timeline::pan_time(scene, subject, viewport,
                              io.MouseWheelH * viewport.area.size().x / 10);
  // The second of two figures has its rows as far from the right edge as the first from the middle.
  if (subject.beside && x > figure.size.x / 2) x -= figure.size.x / 2 - 2;
  timeline::zoom_time(scene, subject, viewport, std::pow(io.KeyShift ? 4.0 : 1.5, io.MouseWheel),
                      x);
}

void click_on_time(Scene& scene, const Subject& subject, const Figure& figure, glm::vec2 point) {
  const bool twice = ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] == 2;
  const auto target = target_at(figure, point);
  if (target && target->place && twice) {
    timeline::show_range(scene, subject, timeline::framing(target->place->x, target->place->y));
  } else if (target) {
    assign_all(scene, target->changes, "");
  } else if (figure.viewport.area.contains(point)) {
    scene.program.span.clear();
    if (twice) timeline::fit_time(scene);
  }
}

}  // namespace

void handle_time_input(Scene& scene, const Subject& subject, const Figure& figure,
                       const Placement& placement) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 point = placement.to_figure(to_glm(io.MousePos));
  if (item_clicked()) return click_on_time(scene, subject, figure, point);
  if (io.KeyShift && (ImGui::IsItemActive() || ImGui::IsItemDeactivated())) {
    const glm::vec2 start = placement.to_figure(to_glm(io.MouseClickedPos[ImGuiMouseButton_Left]));
    return mark_time(scene, subject, figure, placement, start.x, point.x);
  }
  if (ImGui::IsItemActive()) {
    const bool drags = ImGui::IsMouseDragging(ImGuiMouseButton_Left) ||
                       ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    if (drags && io.MouseDelta.x != 0 && !scrub_links(scene, figure, placement))
      timeline::pan_time(scene, subject, figure.viewport, io.MouseDelta.x * placement.to_units.x);
    return;
  }
  if (!ImGui::IsItemHovered()) return;
  if (io.MouseWheel != 0 || io.MouseWheelH != 0) return turn_wheel(scene, subject, figure, point.x);
  if (const auto target = target_at(figure, point)) {
    if (!target->changes.empty()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    tooltip(target->hint);
  }
}

}  // namespace dim3viz
