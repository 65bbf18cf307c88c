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
  if (!begin_list(id.c_str(), choice.options[current].label)) return;
  for (std::size_t i = 0; i < choice.options.size(); ++i) {
    if (ImGui::Selectable(choice.options[i].label.c_str(), i == current)) choice.set(scene, i);
  }
  ImGui::EndCombo();
}

/// It points down, or to the right.
void draw_chevron(ImDrawList& list, glm::vec2 centre, bool down) {
  for (const glm::vec2 point : {glm::vec2(-1, -0.5F), glm::vec2(0, 0.5F), glm::vec2(1, -0.5F)})
    list.PathLineTo(to_imgui(centre + em(0.2F) * (down ? point : glm::vec2(point.y, point.x))));
  list.PathStroke(ImGui::GetColorU32(ImGuiCol_TextDisabled), em(0.08F));
}

}  // namespace

bool section(const char* title, bool open_at_first) {
  ImGui::Spacing();
  const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
  const glm::vec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() + em(0.2F));
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(title);
  bool open = storage.GetBool(id, open_at_first);
  if (ImGui::InvisibleButton(title, to_imgui(max(size, 1.0F)))) storage.SetBool(id, open = !open);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (ImGui::IsItemHovered())
    list.AddRectFilled(to_imgui(corner), to_imgui(corner + size),
                       ImGui::GetColorU32(ImGuiCol_Header));
  list.AddRectFilled(to_imgui(corner), to_imgui(corner + glm::vec2(size.x, rule_width())),
                     ImGui::GetColorU32(ImGuiCol_Separator));
  draw_chevron(list, corner + glm::vec2(em(0.3F), size.y / 2 + em(0.1F)), open);
  const WithFace bold(Face::bold);
  const std::string_view label(title);
  list.AddText(to_imgui(corner + glm::vec2(em(0.9F), em(0.28F))), ImGui::GetColorU32(ImGuiCol_Text),
               title, title + std::min(label.size(), label.find("##")));
  return open;
}

bool begin_list(const char* id, const std::string& current) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
  const glm::vec2 size(ImGui::CalcItemWidth(), ImGui::GetFrameHeight());
  const bool open =
      ImGui::BeginCombo(id, "", ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
  const glm::vec2 padding = to_glm(ImGui::GetStyle().FramePadding);
  list.AddText(to_imgui(corner + padding), ImGui::GetColorU32(ImGuiCol_Text),
               elided(current, size.x - padding.x - em(1)).c_str());
  draw_chevron(list, corner + glm::vec2(size.x - em(0.6F), size.y / 2), true);
  return open;
}

bool row(const std::string& label, bool selected, float width) {
  ImGui::PushID(label.c_str());
  const bool clicked = ImGui::Selectable(
      "##row", selected,
      ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups, {width, 0});
  ImGui::PopID();
  const glm::vec2 padding = floor(to_glm(ImGui::GetStyle().ItemSpacing) / 2.0F);
  ImGui::GetWindowDrawList()->AddText(to_imgui(to_glm(ImGui::GetItemRectMin()) + padding),
                                      ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
  return clicked;
}

bool main_button(const char* label, glm::vec2 size) {
  const ImVec4 colour = ImGui::GetStyleColorVec4(ImGuiCol_CheckMark);
  const Colour accent(colour.x, colour.y, colour.z);
  for (const ImGuiCol slot : {ImGuiCol_Button, ImGuiCol_Border})
    ImGui::PushStyleColor(slot, colour);
  for (const ImGuiCol slot : {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(slot, to_imgui(mix(accent, ink_on(accent), 0.15F)));
  ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(ink_on(accent)));
  const bool pressed = ImGui::Button(label, to_imgui(size));
  ImGui::PopStyleColor(5);
  return pressed;
}

bool closing_buttons(const char* label, bool enabled) {
  align_right(em(11) + ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::Button("Cancel", {em(5.5F), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape, false))
    ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  ImGui::BeginDisabled(!enabled);
  const bool pressed = main_button(label, {em(5.5F), 0});
  ImGui::EndDisabled();
  return pressed;
}

float button_width(const char* label) {
  return ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
}

float share_of_row(int parts) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(parts) - gap);
}

void align_right(float width) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(0.0F, ImGui::GetContentRegionAvail().x - width));
}

std::string elided(const std::string& line, float width) {
  if (ImGui::CalcTextSize(line.c_str()).x <= width) return line;
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(em(1), std::max(1.0F, width - ImGui::CalcTextSize("…").x), 0,
                                  line.c_str(), nullptr, &end);
  return std::string(line.c_str(), end) + "…";
}

void hint(const std::string& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  ImGui::TextWrapped("%s", words.c_str());
  ImGui::PopStyleColor();
}

void heading(const char* text) {
  const WithFace bold(Face::bold);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(text);
}

void text(const std::string& line) { ImGui::TextUnformatted(line.c_str()); }

void tooltip(std::string_view help) {
  if (help.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::IsAnyItemActive() || !ImGui::BeginTooltip())
    return;
  ImGui::PushTextWrapPos(em(22));
  text(std::string(help));
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool item_clicked(ImGuiMouseButton button) {
  const ImGuiIO& io = ImGui::GetIO();
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) &&
         io.MouseDragMaxDistanceSqr[button] < io.MouseDragThreshold * io.MouseDragThreshold;
}

void labelled(std::string_view label) {
  const float column =
      ImGui::GetCursorPosX() + std::clamp(0.37F * ImGui::GetContentRegionAvail().x, em(4), em(7));
  ImGui::AlignTextToFramePadding();
  text(std::string(label));
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::round(std::max(column, ImGui::GetCursorPosX())));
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
  }
  tooltip(field.help);
}

bool lines_entry(const Field& field, Scene& scene, Status& status) {
  std::string typed = value_text(field, scene);
  {
    const WithFace mono(Face::mono, 0.85F);
    const float lines = std::min(6.0F, static_cast<float>(std::ranges::count(typed, '\n')) + 2);
    ImGui::InputTextMultiline(("##" + std::string(field.name)).c_str(), &typed,
                              {-FLT_MIN, em(lines + 0.6F)});
  }
  const bool finished = ImGui::IsItemDeactivatedAfterEdit();
  if (finished) status.attempt([&] { assign(scene, field, typed); });
  const std::string_view help = field.help.substr(0, field.help.find("; give it again"));
  tooltip(std::string(help) + ". Write one on each line, and then click elsewhere.");
  return finished;
}

void section_widgets(Section section, Scene& scene, Status& status) {
  for (const Field& field : fields()) {
    if (!field.is_in(section, scene)) continue;
    field_widget(field, scene, status);
    if (field.name == "data" && has_data(scene)) data_sliders(scene);
  }
}

}  // namespace dim3viz
