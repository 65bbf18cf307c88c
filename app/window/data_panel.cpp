#include "app/window/data_panel.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {

void DataPanel::draw(Scene& scene, Status& status) {
  section_widgets(Section::data, scene, status);
  if (scene.mapping == Mapping::typed) index_editor(scene);
}

void DataPanel::index_editor(Scene& scene) {
  if (scene.index != accepted_ && !ImGui::IsAnyItemActive()) {
    draft_ = accepted_ = scene.index;
    complaint_ = {};
  }
  {
    const WithFace mono(Face::mono, 0.85F);
    if (ImGui::InputTextMultiline("##index", &draft_, {-FLT_MIN, em(7)},
                                  ImGuiInputTextFlags_WordWrap)) {
      complaint_.attempt([&] { assign(scene, field_named("index"), draft_); });
      accepted_ = scene.index;
    }
  }
  if (complaint_.is_error) ImGui::TextWrapped("%s", complaint_.text.c_str());
}

}  // namespace dim3viz
