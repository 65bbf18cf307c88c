#include "app/window/lesson_bar.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/saving.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

struct BarButton {
  const char* label;
  const char* help;
  std::function<void()> act;
  bool enabled = true;
};

/// Returns what the user has chosen, if anything.
std::function<void()> draw_bar_buttons(const std::vector<BarButton>& buttons) {
  std::function<void()> chosen;
  for (const auto& [label, help, act, enabled] : buttons) {
    ImGui::BeginDisabled(!enabled);
    if (ImGui::Button(label)) chosen = act;
    ImGui::EndDisabled();
    tooltip(help);
    ImGui::SameLine();
  }
  return chosen;
}

std::vector<BarButton> lesson_buttons(Desk& desk) {
  Session& session = desk.session;
  Player& player = *session.player();
  const BarButton save{"Save",
                       player.lesson().file.empty() ? "Save it among your own lessons (Ctrl+S)."
                                                    : "Replace the lesson's file (Ctrl+S).",
                       [&] { session.save_lesson(); }};
  if (player.editing()) {
    return {{"Add step", "Add a step after this one, starting with the same figure.",
             [&] { player.add_step(); }},
            {"Remove step", "Take this step out.", [&] { player.remove_step(); },
             player.lesson().steps.size() > 1},
            {"Put back", "Put the last removed step back.", [&] { player.restore_step(); },
             player.can_restore()},
            save,
            {"Done", "Stop editing (E).", [&] { player.set_editing(false); }}};
  }
  std::vector<BarButton> buttons{
      {"Notes", "Show or hide the speaker's notes (N).",
       [&] { desk.showing_notes = !desk.showing_notes; }, !session.asking()},
      {"Edit", "Edit the lesson. Changes to the figure are then kept in the current step (E).",
       [&] { player.set_editing(true); }},
      {"Export all…", "Save every page as one PDF, one web page or numbered pictures.",
       [&] { ask_to_export(desk, true); }},
      {"Close", "Leave the lesson. Unsaved changes are kept as a new lesson.",
       [&] { session.leave_lesson(); }}};
  if (player.has_unsaved_changes()) buttons.insert(buttons.begin(), save);
  return buttons;
}

}  // namespace

Box draw_lesson_bar(Desk& desk, const Box& room) {
  Session& session = desk.session;
  const Player& player = *session.player();
  const glm::vec2 padding = round(glm::vec2(em(0.6F), em(0.3F)));
  const Box box{{room.min.x, room.max.y - std::round(ImGui::GetFrameHeight() + 2 * padding.y)},
                room.max};
  begin_fixed("lesson", box, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
              padding);
  draw_rule(box.min, {box.max.x, box.min.y});
  const auto turn =
      draw_bar_buttons({{"Back", "Page Up", [&] { session.turn_page(-1); }, player.page() > 0},
                        {"Next", "Page Down", [&] { session.turn_page(1); },
                         player.page() + 1 < player.page_count()}});
  const std::vector<BarButton> buttons = lesson_buttons(desk);
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  float width = -gap;
  for (const BarButton& button : buttons) width += button_width(button.label) + gap;
  text(elided(
      fmt::format(" {}   {}{}", session.page_number(),
                  player.has_unsaved_changes() ? "(not saved)  " : "", player.lesson().title),
      ImGui::GetContentRegionAvail().x - width - gap));
  ImGui::SameLine();
  align_right(width);
  const auto chosen = draw_bar_buttons(buttons);
  ImGui::End();
  if (turn) turn();
  try {
    if (chosen) chosen();
  } catch (const std::invalid_argument& error) {
    session.status.complain(error.what());
  }
  return {room.min, {room.max.x, box.min.y}};
}

}  // namespace dim3viz
