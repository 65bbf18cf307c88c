#include "app/window/view_controls.h"

#include "app/window/gpu_panel.h"
#include "app/window/gui.h"
#include "app/window/kernel_panel.h"
#include "app/window/timeline_panel.h"
#include "app/window/volume_panel.h"
#include "app/window/widgets.h"
#include "views/memory/memory_settings.h"

namespace dim3viz {
namespace {

void mapping_controls(Scene& scene, const Subject& /*subject*/, Status& status) {
  section_widgets(Section::view, scene, status);
  if (!shades_by_role(scene)) field_widget(field_named("colour"), scene, status);
  field_widget(field_named("labels"), scene, status);
}

void memory_controls(Scene& scene, const Subject& /*subject*/, Status& status) {
  section_widgets(Section::view, scene, status);
  auto& lanes = memory_of(scene).lanes;
  if (lanes && has_kernel(scene) && ImGui::Button("Back to the kernel", {-FLT_MIN, 0}))
    switch_view(scene, view_named("kernel"));
  if (lanes && ImGui::Button("Use a stride instead", {-FLT_MIN, 0})) lanes.reset();
  if (!needs_of(scene).data) return;
  field_widget(field_named("data"), scene, status);
  data_sliders(scene);
  field_widget(field_named("element"), scene, status);
}

void schedule_controls(Scene& scene, const Subject& /*subject*/, Status& status) {
  section_widgets(Section::view, scene, status);
  if (has_kernel(scene) && ImGui::Button("Close the kernel", {-FLT_MIN, 0})) {
    scene.kernel = {};
    scene.program.launch = 0;
  }
  if (has_kernel(scene))
    tooltip("Set registers and shared memory yourself, in place of the kernel's.");
  gpu_controls(scene, status);
}

}  // namespace

void view_controls(Scene& scene, const Subject& subject, Status& status) {
  using Panel = std::pair<std::string_view, decltype(&view_controls)>;
  constexpr Panel panels[] = {{"volume", volume_controls},     {"kernel", trace_controls},
                              {"mapping", mapping_controls},   {"memory", memory_controls},
                              {"timeline", timeline_controls}, {"schedule", schedule_controls}};
  const Panel* own = std::ranges::find(panels, scene.view->name, &Panel::first);
  if (own != std::end(panels)) return own->second(scene, subject, status);
  section_widgets(Section::view, scene, status);
}

}  // namespace dim3viz
