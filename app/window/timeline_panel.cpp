#include "app/window/timeline_panel.h"

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "views/timeline/navigation.h"

namespace dim3viz {
namespace {

void opening_buttons(Scene& scene, const timeline::Sight& sight, Status& status) {
  const timeline::Account& account = sight.foremost();
  const float third = share_of_row(3);
  for (const auto& [label, view] :
       {std::pair{"Layout", "layout"}, {"Schedule", "schedule"}, {"Kernel", "kernel"}}) {
    const FieldValues changes = account.selected == timed::none
                                    ? FieldValues()
                                    : timeline::opening(sight, account, account.selected, view);
    const bool is_last = std::string_view(view) == "kernel";
    ImGui::BeginDisabled(changes.empty());
    if (ImGui::Button(label, {third, 0})) status.attempt([&] { assign_all(scene, changes, ""); });
    ImGui::EndDisabled();
    tooltip(is_last ? "Open the selected launch in the kernel view. That needs its code, which a "
                      "profiler's trace does not have."
                    : "Open the selected launch in this view.");
    if (!is_last) ImGui::SameLine();
  }
}

}  // namespace

void timeline_controls(Scene& scene, const Subject& subject, Status& status) {
  section_widgets(Section::view, scene, status);
  if (!subject.chronicles) return;
  const timeline::Sight sight = timeline::sight_of(subject);
  if (sight.chronicles->modelled && sight.chronicles->measured)
    field_widget(field_named("times"), scene, status);
  if (!sight.accounts.empty()) {
    field_widget(field_named("range"), scene, status);
    field_widget(field_named("span"), scene, status);
    opening_buttons(scene, sight, status);
  }
  if (ImGui::Button("Show the textbook's pipeline", {-FLT_MIN, 0})) {
    scene.program = {};
    scene.kernel = {};
  }
  tooltip("Close the recording.");
}

}  // namespace dim3viz
