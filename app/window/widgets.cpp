#include "app/window/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"

namespace dim3viz {
namespace {

void choice_widget(const Choice& choice, const std::string& id, Scene& scene) {
  const std::size_t current = choice.get(scene);
  if (!ImGui::BeginCombo(id.c_str(), choice.options[current].label.c_str(),
                         ImGuiComboFlags_HeightLarge))
    return;
  for (std::size_t i = 0; i < choice.options.size(); ++i) {
    if (ImGui::Selectable(choice.options[i].label.c_str(), i == current)) choice.set(scene, i);
  }
  ImGui::EndCombo();
}

}  // namespace

void heading(const char* text) {
  const WithFace bold(Face::bold);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(text);
}

void text(const std::string& line) { ImGui::TextUnformatted(line.c_str()); }

void tooltip(std::string_view help) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive() || !ImGui::BeginTooltip()) return;
  ImGui::PushTextWrapPos(em(22));
  text(std::string(help));
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void labelled(std::string_view label) {
  const float column = ImGui::GetCursorPosX() + em(5.3F);
  ImGui::AlignTextToFramePadding();
  text(std::string(label));
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

std::optional<std::string> text_entry(const char* id, std::string value) {
  ImGui::InputText(id, &value, ImGuiInputTextFlags_AutoSelectAll);
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(std::move(value)) : std::nullopt;
}

bool real_slider(std::string_view label, double& value, double min, double max) {
  labelled(label);
  const std::string id = "##" + std::string(label);
  return ImGui::SliderScalar(id.c_str(), ImGuiDataType_Double, &value, &min, &max, "%.2f",
                             ImGuiSliderFlags_AlwaysClamp);
}

void whole_slider(std::string_view label, unsigned& value, unsigned min, unsigned max,
                  unsigned step) {
  labelled(label);
  const std::string id = "##" + std::string(label);
  const bool wide = max / step > 1000;
  if (ImGui::SliderScalar(
          id.c_str(), ImGuiDataType_U32, &value, &min, &max, "%u",
          ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0)) &&
      ImGui::IsMouseDown(ImGuiMouseButton_Left))
    value = value / step * step;
}

void field_widget(const Field& field, Scene& scene, Status& status) {
  const std::string label(field.label);
  const std::string id = "##" + label;
  if (const auto* toggle = std::get_if<Toggle>(&field.kind)) {
    ImGui::Checkbox(label.c_str(), &toggle->value(scene));
  } else if (const auto* range = std::get_if<Range>(&field.kind)) {
    real_slider(label, range->value(scene), range->min, range->max);
  } else if (const auto* whole = std::get_if<Whole>(&field.kind)) {
    whole_slider(label, whole->value(scene), whole->min, whole->max);
  } else if (const auto* choice = std::get_if<Choice>(&field.kind)) {
    labelled(label);
    choice_widget(*choice, id, scene);
  } else {
    labelled(label);
    if (const auto typed = text_entry(id.c_str(), std::get<Typed>(field.kind).print(scene))) {
      status.attempt([&] { assign(scene, field, *typed); });
    }
    tooltip(field.help);
  }
}

void section_widgets(Section section, Scene& scene, Status& status) {
  for (const Field& field : fields()) {
    if (field.section == section && field.applies(scene)) field_widget(field, scene, status);
  }
}

}  // namespace dim3viz
