#include "app/window/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// The value is written on the track, so the grab must let it show through.
template <class T>
bool slider(std::string_view label, ImGuiDataType type, T* values, int count, T min, T max,
            const char* format, ImGuiSliderFlags flags) {
  labelled(label);
  for (const ImGuiCol slot : {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
    ImGui::PushStyleColor(slot, ImGui::GetColorU32(slot, 0.4F));
  const bool moved = ImGui::SliderScalarN(("##" + std::string(label)).c_str(), type, values, count,
                                          &min, &max, format, flags);
  ImGui::PopStyleColor(2);
  return moved;
}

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

bool item_clicked() {
  const ImGuiIO& io = ImGui::GetIO();
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] <
             io.MouseDragThreshold * io.MouseDragThreshold;
}

void labelled(std::string_view label) {
  const float column = ImGui::GetCursorPosX() + em(5.3F);
  ImGui::AlignTextToFramePadding();
  text(std::string(label));
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(column, ImGui::GetCursorPosX()));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

std::optional<std::string> text_entry(const char* id, std::string value) {
  ImGui::InputText(id, &value, ImGuiInputTextFlags_AutoSelectAll);
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(std::move(value)) : std::nullopt;
}

bool real_slider(std::string_view label, double& value, double min, double max) {
  return slider(label, ImGuiDataType_Double, &value, 1, min, max, "%.2f",
                ImGuiSliderFlags_AlwaysClamp);
}

void whole_slider(std::string_view label, unsigned& value, unsigned min, unsigned max,
                  unsigned step) {
  // A track with too many values could not be stopped on 32.
  const unsigned end = max / step > 1000 ? 64 : max;
  if (!slider(label, ImGuiDataType_U32, &value, 1, min, end, "%u", ImGuiSliderFlags_None)) return;
  value =
      std::clamp(ImGui::IsMouseDown(ImGuiMouseButton_Left) ? value / step * step : value, min, max);
}

void data_sliders(Scene& scene) {
  constexpr std::uint64_t most = 1U << 15U;
  Size3 size = scene.data.value_or(sample_data);
  if (slider<std::uint64_t>("x, y, z", ImGuiDataType_U64, &size.x, 3, 1, most, "",
                            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput) &&
      product(size) <= INT64_MAX)
    scene.data = size;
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
    const bool sample = field.name == "data" && !scene.data && has_data(scene);
    if (const auto typed =
            text_entry(id.c_str(), sample ? join(sample_data, 2, ",") : value_text(field, scene))) {
      status.attempt([&] { assign(scene, field, *typed); });
    }
    tooltip(field.help);
  }
}

void section_widgets(Section section, Scene& scene, Status& status) {
  for (const Field& field : fields()) {
    if (!field.is_in(section, scene)) continue;
    field_widget(field, scene, status);
    if (field.name == "data" && has_data(scene)) data_sliders(scene);
  }
}

}  // namespace dim3viz
