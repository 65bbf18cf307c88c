#include "app/window/launch_panel.h"

#include <array>

#include "app/window/gui.h"
#include "app/window/log_scale.h"
#include "app/window/widgets.h"
#include "launch/code.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

// Each reaches past what any GPU allows, so that the limits can be found by dragging.
constexpr std::array<LogScale, 6> scales{
    {{4294967295U}, {1U << 18U}, {1U << 18U}, {4096}, {2048}, {256}}};

unsigned value_of(const Scene& scene, int number) {
  return (number < 3 ? scene.launch.grid : scene.launch.block)[number % 3];
}

/// Goes through the field, so that the same values are refused here as on the command line.
void set_value(Scene& scene, int number, unsigned value) {
  Dim3 size = number < 3 ? scene.launch.grid : scene.launch.block;
  size[number % 3] = value;
  assign(scene, field_named(number < 3 ? "grid" : "block"), join(size, 3, ","));
}

/// A thin track with a knob, whose part past `limit` is red. Returns whether it moved.
bool track_slider(float& position, float limit, const Style& style) {
  const float radius = em(0.36F);
  for (const ImGuiCol slot : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                              ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_Border})
    ImGui::PushStyleColor(slot, 0U);
  const bool moved = ImGui::SliderFloat(
      "##slider", &position, 0, 1, "", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleColor(6);
  const Box box{to_glm(ImGui::GetItemRectMin()), to_glm(ImGui::GetItemRectMax())};
  const float inset = ImGui::GetStyle().GrabMinSize / 2 + 2, y = std::round(box.centre().y);
  const auto x_of = [&](float part) {
    return glm::mix(box.min.x + inset, box.max.x - inset, part);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [from, to, colour] : {std::tuple{0.0F, 1.0F, packed(style.rule, 0.5F)},
                                         {0.0F, position, packed(style.accent)},
                                         {limit, 1.0F, packed(style.error)}})
    list.AddRectFilled({x_of(from), y - em(0.1F)}, {x_of(to), y + em(0.1F)}, colour, em(0.1F));
  const ImVec2 knob{x_of(position), y};
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    list.AddCircleFilled(knob, 1.5F * radius, packed(style.accent, 0.25F));
  list.AddCircleFilled(knob, radius, packed(position > limit ? style.error : style.accent));
  return moved;
}

void right_aligned_checkbox(const char* label, bool& value) {
  ImGui::SameLine();
  align_right(ImGui::CalcTextSize(label).x + ImGui::GetFrameHeight() +
              ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::Checkbox(label, &value);
}

void code_box(const Launch& launch, Status& status) {
  const std::string code = launch_code(launch);
  ImGui::BeginChild("code", {0, 0}, ImGuiChildFlags_Borders | ImGuiChildFlags_AutoResizeY);
  {
    const WithFace mono(Face::mono, 0.9F);
    ImGui::TextWrapped("%s", code.c_str());
  }
  ImGui::EndChild();
  if (ImGui::Button("Copy the launch code", {-FLT_MIN, 0})) {
    ImGui::SetClipboardText((code + "\n").c_str());
    status.say("Copied the launch code.");
  }
}

}  // namespace

void LaunchPanel::slider(int number, Scene& scene, Status& status) {
  const Style& style = style_of(scene.theme);
  const LogScale& scale = scales.at(static_cast<std::size_t>(number));
  const unsigned value = value_of(scene, number);
  const unsigned limit = (number < 3 ? scene.arch.max_grid() : scene.arch.max_block())[number % 3];
  const float left = ImGui::GetCursorPosX();
  ImGui::PushID(number);
  {
    const WithFace face(number == current_ ? Face::bold : Face::regular);
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(to_imgui(number == current_ ? style.accent : style.ink), "%c",
                       axis_name(number % 3));
  }
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + em(0.9F));
  ImGui::SetNextItemWidth(-em(5.7F));
  auto position = static_cast<float>(scale.position(value));
  if (track_slider(position, static_cast<float>(scale.position(limit)), style)) {
    status.attempt([&] { set_value(scene, number, scale.value(position, powers_of_two_)); });
  }
  if (ImGui::IsItemActive()) current_ = number;

  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::PushStyleColor(ImGuiCol_Text,
                        to_imgui(value == 0 || value > limit ? style.error : style.ink));
  if (const auto typed = text_entry("##value", std::to_string(value))) {
    status.attempt([&] { set_value(scene, number, parse_unsigned(*typed)); });
  }
  ImGui::PopStyleColor();
  if (ImGui::IsItemActive()) current_ = number;
  ImGui::PopID();
}

void LaunchPanel::draw(Scene& scene, const Subject& subject, Status& status) {
  heading("gridDim");
  if (subject.data) right_aligned_checkbox("Cover the data", scene.auto_grid);
  for (int number = 0; number < 3; ++number) slider(number, scene, status);
  heading("blockDim");
  right_aligned_checkbox("Powers of two", powers_of_two_);
  for (int number = 3; number < 6; ++number) slider(number, scene, status);
  if (traits_of(scene).launch_code) code_box(scene.launch, status);
}

void LaunchPanel::draw_strip(Scene& scene, Status& status) {
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.4F), em(0.1F)});
  if (ImGui::BeginTable("sliders", 4, ImGuiTableFlags_SizingStretchSame)) {
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, em(4));
    for (const char* axis : {"x", "y", "z"}) ImGui::TableSetupColumn(axis);
    for (int row = 0; row < 2; ++row) {
      ImGui::TableNextColumn();
      heading(row == 0 ? "gridDim" : "blockDim");
      for (int axis = 0; axis < 3; ++axis) {
        ImGui::TableNextColumn();
        slider(3 * row + axis, scene, status);
      }
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void LaunchPanel::handle_arrow_keys(Scene& scene, Status& status, bool sideways) {
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) current_ = (current_ + 1) % 6;
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) current_ = (current_ + 5) % 6;
  const bool up = ImGui::IsKeyPressed(ImGuiKey_RightArrow);
  if (!sideways || (!up && !ImGui::IsKeyPressed(ImGuiKey_LeftArrow))) return;
  const LogScale& scale = scales.at(static_cast<std::size_t>(current_));
  status.attempt([&] {
    set_value(
        scene, current_,
        scale.stepped(value_of(scene, current_), up, powers_of_two_ || ImGui::GetIO().KeyShift));
  });
}

}  // namespace dim3viz
