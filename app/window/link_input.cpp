#include "app/window/link_input.h"

#include <ranges>
#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

/// The topmost that has something to say there.
const Link* link_at(const Figure& figure, glm::vec2 point) {
  for (const Link& link : figure.links | std::views::reverse) {
    if (link.box.contains(point) && link.at(point)) return &link;
  }
  return nullptr;
}

void drag(Scene& scene, const Link& link, glm::vec2 from, glm::vec2 to) {
  if (link.scrubs) return assign_all(scene, link.at(to)->changes, "");
  if (!link.box.contains(from) || !link.box.contains(to) || scene.camera.focus != Focus::free)
    return;
  const auto before = link.at(from), now = link.at(to);
  if (before && now && before->place && now->place)
    scene.camera.centre = clamp(scene.camera.centre + *before->place - *now->place, 0.0, 1.0);
}

}  // namespace

std::optional<Link::Target> target_at(const Figure& figure, glm::vec2 point) {
  const Link* link = link_at(figure, point);
  return link != nullptr ? link->at(point) : std::nullopt;
}

void zoom_arrays(Camera& camera, double factor, const glm::dvec3& place) {
  if (camera.focus != Focus::free) camera = {.focus = Focus::free};
  const double before = std::max(camera.zoom, 1.0), half = 0.5 / before;
  camera.zoom = std::clamp(before * factor, 1.0, 1e8);
  camera.centre = mix(place, clamp(camera.centre, half, 1 - half), before / camera.zoom);
}

bool scrub_links(Scene& scene, const Figure& figure, const Placement& placement) {
  const ImGuiIO& io = ImGui::GetIO();
  const Link* held =
      link_at(figure, placement.to_figure(to_glm(io.MouseClickedPos[ImGuiMouseButton_Left])));
  if (held == nullptr || !held->scrubs) return false;
  assign_all(scene, held->at(placement.to_figure(to_glm(io.MousePos)))->changes, "");
  return true;
}

bool handle_links(Scene& scene, const Figure& figure, const Placement& placement) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto to_point = [&](glm::vec2 place) { return placement.to_figure(place); };
  const glm::vec2 point = to_point(to_glm(io.MousePos));
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const Link* held = link_at(figure, to_point(to_glm(io.MouseClickedPos[ImGuiMouseButton_Left])));
    if (held != nullptr)
      drag(scene, *held, to_point(to_glm(io.MousePos) - to_glm(io.MouseDelta)), point);
    return held != nullptr && held->scrubs;
  }
  const auto target = ImGui::IsItemHovered() ? target_at(figure, point) : std::nullopt;
  if (!target) return false;
  if (!target->changes.empty()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (io.MouseWheel != 0 && target->place) {
    zoom_arrays(scene.camera, std::pow(io.KeyShift ? 4.0 : 1.5, io.MouseWheel), *target->place);
  } else if (item_clicked()) {
    assign_all(scene, target->changes, "");
  } else {
    tooltip(target->hint);
  }
  return io.MouseWheel == 0 || target->place;
}

}  // namespace dim3viz
