#include "app/window/lesson_bar.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "views/facts/facts.h"

namespace dim3viz {
namespace {

constexpr int editor_rows = 7;

/// Followed by more on the same line.
bool button(const char* label, bool enabled, const char* help) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  tooltip(help);
  ImGui::SameLine();
  return pressed;
}

/// Changes `value` with each key, and takes no more than a lesson's file may hold.
void entry(const char* label, const char* hint, std::string& value, std::size_t most_bytes,
           int rows = 1) {
  const float column = ImGui::GetCursorPosX() + em(4);
  ImGui::AlignTextToFramePadding();
  text(label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-FLT_MIN);
  std::string buffer = value;
  buffer.resize(std::max(most_bytes, value.size()) + 1);
  const std::string id = std::string("##") + label;
  const float height = static_cast<float>(rows) * ImGui::GetFrameHeightWithSpacing() -
                       ImGui::GetStyle().ItemSpacing.y;
  const bool changed =
      rows > 1
          ? ImGui::InputTextMultiline(id.c_str(), buffer.data(), buffer.size(), {-FLT_MIN, height})
          : ImGui::InputTextWithHint(id.c_str(), hint, buffer.data(), buffer.size());
  if (changed) value = buffer.substr(0, buffer.find('\0'));
}

/// Each with its value in this scene. Choosing one adds it to the caption.
void placeholder_menu(std::string& caption, const Subject& subject) {
  ImGui::SetNextItemWidth(em(7));
  if (!ImGui::BeginCombo("##facts", "Add a number", ImGuiComboFlags_HeightLarge)) return;
  for (const Fact& fact : facts()) {
    const Answer answer = fact.answer(subject, "");
    const std::string placeholder = fmt::format("{{{{{}}}}}", fact.name);
    if (!answer || !ImGui::Selectable(fmt::format("{}  {:.40}", placeholder, *answer).c_str()))
      continue;
    if (caption.size() + placeholder.size() <= Annotations::most_caption) caption += placeholder;
  }
  ImGui::EndCombo();
}

void step_buttons(Player& player) {
  const std::size_t step = player.step(), steps = player.lesson().steps.size();
  if (button("Add step", true, "Add a step after this one, starting with the same figure."))
    player.add_step();
  if (button("Earlier", step > 0, "Move this step.")) player.move_step(-1);
  if (button("Later", step + 1 < steps, "Move this step.")) player.move_step(1);
  if (button("Remove", steps > 1, "Take this step out.")) player.remove_step();
  if (button("Restore", player.can_restore(), "Put the last removed step back."))
    player.restore_step();
  if (button("Cover", player.lesson().cover != step, "Show this step on the thumbnail."))
    player.make_cover();
}

}  // namespace

float lesson_bar_height(bool editing) {
  const ImGuiStyle& style = ImGui::GetStyle();
  return std::ceil((editing ? 1.0F + editor_rows : 1.0F) * ImGui::GetFrameHeightWithSpacing() +
                   2 * style.WindowPadding.y - (editing ? 0 : style.ItemSpacing.y));
}

std::string page_position(const Player& player) {
  return fmt::format("{} / {}", player.page() + 1, player.page_count());
}

LessonAction lesson_buttons(const Player& player) {
  LessonAction action = LessonAction::none;
  const auto offer = [&](LessonAction choice, const char* label, bool enabled, const char* help) {
    if (button(label, enabled, help)) action = choice;
  };
  using enum LessonAction;
  offer(back, "Back", player.page() > 0, "Page Up");
  offer(next, "Next", player.page() + 1 < player.page_count(), "Page Down");
  offer(edit, player.editing() ? "Done###edit" : "Edit###edit", true,
        "Edit the lesson. Changes to the figure are then kept in the current step (E).");
  if (player.editing() || player.has_unsaved_changes()) {
    offer(save, "Save", true,
          player.lesson().file.empty() ? "Among your own lessons." : "Replace the lesson's file.");
  }
  offer(pdf, "PDF", true, "Save every page in one PDF.");
  offer(pictures, "Pictures", true, "Save every page as a numbered picture, in a new folder.");
  offer(close, "Close", true, "Leave the lesson. Unsaved changes are kept as a new lesson.");
  text(fmt::format("  {}   {}{}", page_position(player), player.lesson().title,
                   player.has_unsaved_changes() ? " (not saved)" : ""));
  return action;
}

void lesson_editor(Player& player, Scene& scene, const Subject& subject, Status& status) {
  try {
    step_buttons(player);
  } catch (const std::invalid_argument& error) {
    status.complain(error.what());
  }
  // What is being typed must not spill into another step when the page turns.
  ImGui::PushID(static_cast<int>(player.step()));
  ImGui::BeginDisabled(!player.arrived());
  placeholder_menu(scene.words.caption, subject);
  entry("Title", "Over the figure", scene.words.title, Annotations::most_title);
  entry("Caption", "Under the figure. {{warps}} and the like are filled in", scene.words.caption,
        Annotations::most_caption);
  ImGui::EndDisabled();
  Question& question = player.question();
  entry("Predict", "A question, on a page before the figure", question.text, Question::most_text);
  entry("Its code", "", question.code, Question::most_code, 2);
  ImGui::PopID();
  if (ImGui::BeginTable("about", 2,
                        ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_NoPadOuterX)) {
    ImGui::TableNextColumn();
    entry("Lesson", "Its title", player.title(), Lesson::most_title);
    ImGui::TableNextColumn();
    entry("About", "A line for the picker", player.summary(), Lesson::most_summary);
    ImGui::EndTable();
  }
}

}  // namespace dim3viz
