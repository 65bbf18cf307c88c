#include "app/window/view_strip.h"

#include <imgui.h>
#include "app/window/gpu_panel.h"
#include "app/window/gui.h"
#include "app/window/log_scale.h"
#include "app/window/widgets.h"

namespace dim3viz {

void ViewStrip::draw(Scene& scene, Status& status) {
  const Traits traits = traits_of(scene);
  if (traits.launch && traits.strip_rows == 0) return;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.4F), em(0.1F)});
  if (ImGui::BeginTable("settings", 3, ImGuiTableFlags_SizingStretchSame)) {
    if (traits.resource_sliders) {
      resource_sliders(scene, ImGui::TableNextColumn);
      ImGui::TableNextColumn();
      if (traits_of(scene).animated) real_slider("Time", scene.time, 0, 1);
    }
    for (const Field& field : fields()) {
      const bool own = traits.strip != Section::custom && field.is_in(traits.strip, scene);
      if (!own && !(field.name == "data" && needs_of(scene).data)) continue;
      ImGui::TableNextColumn();
      field_widget(field, scene, status);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void ViewStrip::handle_arrow_keys(Scene& scene, bool sideways) {
  std::vector<const Whole*> numbers;
  for (const Field& field : fields()) {
    const auto* whole = std::get_if<Whole>(&field.kind);
    if (whole != nullptr && field.is_in(Section::view, scene)) numbers.push_back(whole);
  }
  if (numbers.empty()) return;
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) current_ += 1;
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) current_ += numbers.size() - 1;
  current_ %= numbers.size();
  const bool up = ImGui::IsKeyPressed(ImGuiKey_RightArrow);
  if (!sideways || (!up && !ImGui::IsKeyPressed(ImGuiKey_LeftArrow))) return;
  const Whole& whole = *numbers[current_];
  unsigned& value = whole.value(scene);
  value = !up && value == 1 ? whole.min
                            : LogScale{whole.max}.stepped(value, up, ImGui::GetIO().KeyShift);
}

}  // namespace dim3viz
