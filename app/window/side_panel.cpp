#include "app/window/side_panel.h"

#include "app/window/file_row.h"
#include "app/window/gui.h"
#include "app/window/kernel_panel.h"
#include "app/window/steps_panel.h"
#include "app/window/volume_panel.h"
#include "app/window/widgets.h"
#include "app/window/words_panel.h"
#include "display/window_memory.h"

namespace dim3viz {
namespace {

constexpr float narrowest_panel = 14;

void draw_question_panel(Session& session) {
  heading("Predict first");
  hint("The controls could give the answer away, so they are hidden until it is revealed.");
  if (main_button("Reveal (Page Down)", {-FLT_MIN, em(2)})) session.turn_page(1);
}

/// A log may have thousands of errors or launches.
void draw_log_entries(Session& session) {
  const AppliedLog& log = session.log();
  if (log.entries.size() < 2) return;
  labelled("In the log");
  if (!begin_list("##log", log.entries.at(log.entry))) return;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(log.entries.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto entry = static_cast<std::size_t>(i);
      ImGui::PushID(i);
      if (ImGui::Selectable(log.entries[entry].c_str(), entry == log.entry))
        session.choose_log_entry(entry);
      ImGui::PopID();
    }
  }
  ImGui::EndCombo();
}

}  // namespace

SidePanel::SidePanel() : width_(recall_window().panel_width) {}

void SidePanel::draw_edge(const Box& box) {
  begin_fixed("edge", box, ImGuiWindowFlags_NoScrollbar, glm::vec2(0));
  ImGui::InvisibleButton("grip", to_imgui(max(box.size(), 1.0F)));
  const bool held = ImGui::IsItemActive();
  if (held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
    width_ = std::max(narrowest_panel, (ImGui::GetMousePos().x + box.size().x / 2) / em(1));
  if (held && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    width_ = WindowMemory().panel_width;
  if (ImGui::IsItemDeactivated())
    remember_window([&](WindowMemory& memory) { memory.panel_width = width_; });
  if (held || ImGui::IsItemHovered()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(box.min), to_imgui(box.max),
                                              ImGui::GetColorU32(ImGuiCol_CheckMark, 0.5F));
  }
  draw_rule({box.max.x - rule_width(), box.min.y}, box.max);
  ImGui::End();
}

void SidePanel::draw_settings(Desk& desk) {
  Session& session = desk.session;
  Scene& scene = session.scene();
  const Subject& subject = session.subject();
  Status& status = session.status;
  const bool of_program = needs_of(scene).recording;
  draw_log_entries(session);
  draw_file_row(desk);
  if (needs_of(scene).run) kernel_choice(scene, subject);
  draw_pairing(desk);
  if (of_program || subject.chronicles || session.workspace.running())
    desk.program_panel.draw_run_controls(session.workspace, status);
  if (!of_program) launch_buttons(scene, subject);
  if (traits_of(scene).launch) desk.launch_panel.draw(scene, subject, status);
  if (subject.result) draw_steps_panel(desk);
  if (needs_of(scene).frame_times && ImGui::Button("Measure again", {-FLT_MIN, 0}))
    session.workspace.open(Scene(scene));
  view_panel_.draw(session, desk.picture.figure().viewport, desk.files);
  if (!subject.result) draw_steps_panel(desk);
  if (of_program) desk.program_panel.draw_results(subject);
  if (needs_of(scene).volume && subject.volume && section("The kernel that draws this", false))
    ray_marcher_controls(scene, desk.picture);
  if (section("Words and theme", false)) words_controls(scene, subject, status);
}

Box SidePanel::draw(Desk& desk, const Box& room) {
  const float right =
      std::round(std::min(em(std::max(width_, narrowest_panel)), room.size().x / 2));
  Box box{room.min, {right - std::round(em(0.3F)), room.max.y}};
  draw_edge({{box.max.x, box.min.y}, {right, box.max.y}});
  const bool asking = desk.session.asking().has_value();
  if (!asking) box = findings_.draw(desk.session, box);
  begin_fixed("panel", box, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  asking ? draw_question_panel(desk.session) : draw_settings(desk);
  ImGui::End();
  return {{right, room.min.y}, room.max};
}

}  // namespace dim3viz
