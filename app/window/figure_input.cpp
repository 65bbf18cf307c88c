#include "app/window/figure_input.h"

#include <fmt/format.h>

#include <cmath>

#include "app/window/gui.h"
#include "app/window/link_input.h"
#include "app/window/time_input.h"
#include "app/window/widgets.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "raster/pick.h"
#include "subject/kernel_result.h"
#include "subject/live_readings.h"
#include "views/mapping/mapping_code.h"
#include "views/parts/framing.h"
#include "views/timeline/navigation.h"
#include "views/volume/look.h"
#include "views/volume/slices.h"

namespace dim3viz {
namespace {

void describe(const Pick& found, const Subject& subject) {
  const Launch& launch = subject.launch;
  // The host's copy of the voxels is then not what is drawn.
  if ((subject.live && subject.live->is_ahead) || !ImGui::BeginTooltip()) return;
  if (found.voxel && subject.volume)
    text("voxel " + tuple(*found.voxel) + " = " + subject.volume->reading(*found.voxel));
  if (subject.result) {
    if (found.thread && subject.result->step > 0)
      heading(thread_identity(subject.result->launch, *found.thread).c_str());
    text("Click to see who wrote it, and from what.");
  } else if (found.thread) {
    heading(thread_identity(launch, *found.thread).c_str());
    const WithFace mono(Face::mono, 0.9F);
    for (const std::string& formula : found.voxel
                                          ? mapping_formulas(subject, found.thread, *found.voxel)
                                          : index_formulas(launch, found.thread))
      text(formula);
    text(id_formula(launch, found.thread));
  } else if (!found.voxel || !subject.volume || ownership_of(subject).known()) {
    text(found.voxel ? "No thread reaches it."
                     : "An unused lane: the warp has 32, but the block has no more threads.");
  }
  ImGui::EndTooltip();
}

/// Drawn by ImGui, so that moving the pointer never repaints the figure.
void outline(const Thread& thread, const Figure& figure, const Placement& placement,
             Colour colour) {
  for (const Figure::Item& item : figure.items) {
    const auto* lattice = std::get_if<Lattice>(&item.primitive);
    if (lattice != nullptr &&
        contains({lattice->colouring.grid, lattice->colouring.block}, thread)) {
      const Box box = placement.to_window(
          lattice->box(thread, thread_depth, item.clip).within(item.clip).grown(1));
      ImGui::GetWindowDrawList()->AddRect(to_imgui(box.min), to_imgui(box.max), packed(colour),
                                          0.0F, em(0.1F));
    }
  }
}

/// A drag moves the cross hair, the wheel steps through slices, and a double click selects.
void handle_slices(Scene& scene, const Subject& subject, const Figure& figure, glm::vec2 point) {
  const std::optional<Pick> found = pick(figure, point);
  if (!found || !found->voxel || !(ImGui::IsItemHovered() || ImGui::IsItemActive())) return;
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    scene.volume.slice = found->voxel;
    if (subject.result) {
      scene.element = found->voxel;
    } else if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      scene.selected = found->thread;
    }
  } else if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0) {
    glm::ivec3 voxel = slice_voxel(subject);
    voxel[slice_axis_at(figure, point).value_or(2)] += wheel > 0 ? 1 : -1;
    scene.volume.slice = clamp(voxel, glm::ivec3(0), glm::ivec3(subject.volume->voxels->size) - 1);
  } else {
    describe(*found, subject);
  }
}

}  // namespace

void fit_everything(Scene& scene) {
  if (traits_of(scene).mouse == Traits::Mouse::time) return timeline::fit_time(scene);
  scene.camera.focus = Focus::grid;
}

std::optional<Size3> handle_figure_input(Scene& scene, const Subject& subject, const Figure& figure,
                                         const Placement& placement) {
  const ImGuiIO& io = ImGui::GetIO();
  if (figure.items.empty()) return std::nullopt;
  const Viewport& viewport = figure.viewport;
  const glm::vec2 point = placement.to_figure(to_glm(io.MousePos));
  const glm::vec2 moved = to_glm(io.MouseDelta) * placement.to_units;

  const Traits::Mouse mouse = traits_of(subject.scene).mouse;
  if (mouse == Traits::Mouse::time) {
    handle_time_input(scene, subject, figure, placement);
    return std::nullopt;
  }
  if (handle_links(scene, figure, placement) ||
      (mouse == Traits::Mouse::arrays && !figure.links.empty()))
    return std::nullopt;
  if (mouse == Traits::Mouse::slices) {
    handle_slices(scene, subject, figure, point);
    return std::nullopt;
  }
  if (ImGui::IsItemActive()) {
    const bool left = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    const bool other = ImGui::IsMouseDragging(ImGuiMouseButton_Right) ||
                       ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    if (left && viewport.orbits && !io.KeyShift) {
      orbit(scene.camera, glm::dvec2(moved) * 0.3);
    } else if ((left || other) && moved != glm::vec2(0)) {
      pan(scene.camera, viewport, moved);
    }
    if (left || other) return std::nullopt;
  }
  if (!ImGui::IsItemHovered()) return std::nullopt;

  const std::optional<Pick> found = pick(figure, point);
  const bool clicked = item_clicked();
  if (io.MouseWheel != 0) {
    const bool inside = viewport.area.contains(point);
    zoom(scene.camera, viewport, std::pow(io.KeyShift ? 4.0 : 1.3, io.MouseWheel),
         inside ? point : viewport.area.centre(),
         found && inside ? std::optional(found->position) : std::nullopt);
  } else if (found && found->element) {
    if (clicked) scene.element = found->element;
  } else if (clicked && found && found->voxel && subject.result) {
    scene.element = found->voxel;
  } else if (clicked && found && found->thread) {
    release(scene.camera, viewport);
    scene.selected = found->thread;
    scene.element.reset();
    if (io.MouseClickedLastCount[ImGuiMouseButton_Left] == 2 && mouse == Traits::Mouse::blocks)
      scene.camera.focus = Focus::block;
  } else if (found) {
    describe(*found, subject.beside && point.x > figure.size.x / 2 ? *subject.beside : subject);
    if (found->thread) outline(*found->thread, figure, placement, style_of(scene.theme).ink);
  }
  return found ? found->element : std::nullopt;
}

}  // namespace dim3viz
