#include "app/window/podium.h"

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

constexpr double seconds_awake = 2;

/// Returns the height that they need.
float draw_slider_strip(Desk& desk, const Box& box) {
  Session& session = desk.session;
  Scene& scene = session.scene();
  // Tab puts the strip away, rather than moving among its boxes.
  begin_fixed("strip", box, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoNavInputs);
  draw_rule(box.min, {box.max.x, box.min.y});
  const float top = ImGui::GetCursorPosY();
  if (traits_of(scene).launch) desk.launch_panel.draw_strip(scene, session.status);
  ViewStrip::draw(scene, session.status);

  if (ImGui::GetCursorPosY() < top + em(1)) hint("This figure has no sliders.");
  const float height = std::ceil(ImGui::GetCursorPosY() + top - ImGui::GetStyle().ItemSpacing.y);
  ImGui::End();
  return height;
}

/// In the figure's margin.
void draw_page_number(const Session& session, const Box& figure) {
  const std::string number = session.page_number();
  const WithFace small(Face::regular, 0.7F);
  const glm::vec2 size = to_glm(ImGui::CalcTextSize(number.c_str()));
  ImGui::GetBackgroundDrawList()->AddText(
      to_imgui(round(figure.max - size - glm::vec2(em(0.4F), em(0.1F)))),
      ImGui::GetColorU32(ImGuiCol_TextDisabled), number.c_str());
}

}  // namespace

Box draw_speaker_notes(Desk& desk, const Box& room) {
  const Player* player = desk.session.player();
  if (!desk.showing_notes || player == nullptr || desk.session.asking()) return room;
  std::string notes = notes_on_show(*player, desk.session.subject());
  if (notes.empty()) notes = "This step has no notes.";
  const glm::vec2 padding = to_glm(ImGui::GetStyle().WindowPadding);
  const float height =
      ImGui::CalcTextSize(notes.c_str(), nullptr, false, room.size().x - 2 * padding.x).y +
      2 * padding.y + 1;
  const Box box{{room.min.x, room.max.y - std::ceil(std::min(height, room.size().y / 2))},
                room.max};
  begin_fixed("notes", box, ImGuiWindowFlags_NoNavInputs);
  draw_rule(box.min, {box.max.x, box.min.y});
  ImGui::TextWrapped("%s", notes.c_str());
  ImGui::End();
  return {room.min, {room.max.x, box.min.y}};
}

void Podium::draw_buttons(Desk& desk, const Box& room) {
  const ImGuiIO& io = ImGui::GetIO();
  if (to_glm(io.MouseDelta) != glm::vec2(0)) moved_at_ = ImGui::GetTime();
  awake_ = ImGui::GetTime() < moved_at_ + seconds_awake;
  if (!awake_) return;
  Session& session = desk.session;
  const WithFace small(Face::regular, 0.8F);
  ImGui::SetNextWindowPos({room.max.x, room.min.y}, ImGuiCond_Always, {1, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.3F), em(0.3F)});
  ImGui::Begin("podium", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoNavInputs | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  if (ImGui::IsWindowHovered()) moved_at_ = ImGui::GetTime();
  const auto offer = [](const char* label, bool offered) {
    const bool pressed = offered && ImGui::Button(label);
    if (offered) ImGui::SameLine();
    return pressed;
  };
  const bool has_pages = !session.page_number().empty(), asking = session.asking().has_value();
  if (offer("Back", has_pages)) session.turn_page(-1);
  if (offer("Next", has_pages)) session.turn_page(1);
  if (offer("Sliders (Tab)", !asking)) desk.showing_sliders = !desk.showing_sliders;
  if (offer("Notes (N)", !asking && session.player() != nullptr))
    desk.showing_notes = !desk.showing_notes;
  if (offer("End (Esc)", true)) desk.set_presenting(false);
  ImGui::End();
}

Box Podium::draw(Desk& desk, const Box& room) {
  Box figure = draw_speaker_notes(desk, room);
  // A question's answer may be on the sliders.
  if (desk.showing_sliders && !desk.session.asking()) {
    const Box strip{{room.min.x, figure.max.y - std::max(strip_height_, em(2))}, figure.max};
    strip_height_ = draw_slider_strip(desk, strip);
    figure.max.y = std::round(strip.min.y);
  }
  draw_page_number(desk.session, figure);
  draw_buttons(desk, room);
  return figure;
}

}  // namespace dim3viz
