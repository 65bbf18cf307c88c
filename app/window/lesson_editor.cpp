#include "app/window/lesson_editor.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "views/facts/facts.h"

namespace dim3viz {
namespace {

constexpr int editor_rows = 5;

/// Changes `value` with each key, and takes no more than a lesson's file may hold.
void entry(const char* label, const char* help, std::string& value, std::size_t most_bytes,
           int rows = 1, float after = FLT_MIN) {
  const float column = ImGui::GetCursorPosX() + em(3.9F);
  ImGui::AlignTextToFramePadding();
  text(label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-after);
  std::string buffer = value;
  buffer.resize(std::max(most_bytes, value.size()) + 1);
  const std::string id = std::string("##") + label;
  const float height = static_cast<float>(rows) * ImGui::GetFrameHeightWithSpacing() -
                       ImGui::GetStyle().ItemSpacing.y;
  const bool changed =
      rows > 1 ? ImGui::InputTextMultiline(id.c_str(), buffer.data(), buffer.size(),
                                           {-after, height}, ImGuiInputTextFlags_WordWrap)
               : ImGui::InputTextWithHint(id.c_str(), help, buffer.data(), buffer.size());
  tooltip(help);
  if (changed) value = buffer.substr(0, buffer.find('\0'));
}

/// Each with its value in this scene. Choosing one adds it to the caption.
void placeholder_menu(std::string& caption, const Subject& subject) {
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!begin_list("##facts", "Number"))
    return tooltip("Add a number from the figure, which stays up to date.");
  for (const Fact& fact : facts()) {
    const Answer answer = fact.answer(subject, "");
    const std::string placeholder = fmt::format("{{{{{}}}}}", fact.name);
    if (!answer || !ImGui::Selectable(fmt::format("{}  {:.40}", placeholder, *answer).c_str()))
      continue;
    if (caption.size() + placeholder.size() <= Annotations::most_caption) caption += placeholder;
  }
  ImGui::EndCombo();
}

void figure_words(Session& session) {
  Player& player = *session.player();
  Annotations& words = session.scene().words;
  ImGui::BeginDisabled(!player.arrived());
  entry("Title", "Over the figure", words.title, Annotations::most_title);
  entry("Caption", "Under the figure", words.caption, Annotations::most_caption, 1, em(5));
  placeholder_menu(words.caption, session.subject());
  ImGui::EndDisabled();
  entry("Notes", "For the speaker. They are on no page", player.notes(), Step::most_notes, 2);
  entry("Lesson", "The whole lesson's title", player.title(), Lesson::most_title);
}

void question_words(Player& player) {
  Question& question = player.question();
  entry("Question", "Asked on a page before the figure", question.text, Question::most_text);
  entry("Answer", "Checked on web pages: {{warps}} | four", question.answer, Question::most_answer);
  entry("Code", "Shown with the question", question.code, Question::most_code, 2);
  entry("Summary", "A line for the list of lessons", player.summary(), Lesson::most_summary);
}

void draw_step_words(Session& session, const Box& box) {
  begin_fixed("step", box);
  draw_rule(box.min, {box.max.x, box.min.y});
  // What is being typed must not spill into another step when the page turns.
  ImGui::PushID(static_cast<int>(session.player()->step()));
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.4F), 0});
  if (ImGui::BeginTable("words", box.size().x < em(30) ? 1 : 2,
                        ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_NoPadOuterX)) {
    ImGui::TableNextColumn();
    figure_words(session);
    ImGui::TableNextColumn();
    question_words(*session.player());
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::PopID();
  ImGui::End();
}

}  // namespace

void LessonEditor::draw_step_menu(Session& session, std::size_t step) {
  if (!ImGui::BeginPopupContextItem()) return;
  const Lesson& lesson = session.player()->lesson();
  const auto item = [&](const char* label, bool enabled, void (*act)(Player&)) {
    if (!ImGui::MenuItem(label, nullptr, false, enabled)) return;
    change_ = [&session, step, act] {
      session.show_step(step);
      act(*session.player());
    };
  };
  item("Add a step after it", true, [](Player& player) { player.add_step(); });
  item("Move it earlier", step > 0, [](Player& player) { player.move_step(-1); });
  item("Move it later", step + 1 < lesson.steps.size(),
       [](Player& player) { player.move_step(1); });
  item("Use it as the lesson's cover", lesson.cover != step,
       [](Player& player) { player.make_cover(); });
  item("Remove it", lesson.steps.size() > 1, [](Player& player) { player.remove_step(); });
  ImGui::EndPopup();
}

void LessonEditor::draw_step(Session& session, std::size_t step) {
  const Player& player = *session.player();
  const Step& own = player.lesson().steps[step];
  const Style& style = style_of(session.scene().theme);
  const float width = std::max(8.0F, std::floor(ImGui::GetContentRegionAvail().x));
  const glm::vec2 corner = round(to_glm(ImGui::GetCursorScreenPos()));
  const Box picture{corner, corner + glm::vec2(width, std::round(width * 9 / 16))};
  const bool current = step == player.step();
  ImGui::PushID(static_cast<int>(step));
  if (ImGui::InvisibleButton("step", to_imgui(picture.size() + glm::vec2(0, em(1)))))
    change_ = [&session, step] { session.show_step(step); };
  const bool visible = ImGui::IsItemVisible();
  if (current && std::exchange(followed_step_, step) != step) ImGui::SetScrollHereY();
  tooltip("Drag it to move it, or right-click for more.");
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("step", &step, sizeof step);
    text(fmt::format("Step {}", step + 1));
    ImGui::EndDragDropSource();
  }
  if (ImGui::BeginDragDropTarget()) {
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload("step")) {
      change_ = [&session, step, from = *static_cast<const std::size_t*>(payload->Data)] {
        session.show_step(from);
        session.player()->move_step(static_cast<int>(step) - static_cast<int>(from));
      };
    }
    ImGui::EndDragDropTarget();
  }
  draw_step_menu(session, step);
  ImGui::PopID();
  if (!visible) return;

  Scene scene = own.scene;
  scene.theme = session.scene().theme;
  thumbnails_.draw(step, scene, picture, session.subject().stock);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(to_imgui(picture.min), to_imgui(picture.max),
               packed(current ? style.accent : style.rule), 0.0F,
               current ? em(0.12F) : rule_width());
  const WithFace small(current ? Face::bold : Face::regular, 0.8F);
  const std::string label =
      fmt::format("Step {}{}{}", step + 1, own.question.text.empty() ? "" : ", question",
                  player.lesson().cover == step ? ", cover" : "");
  list.AddText({corner.x, picture.max.y + em(0.15F)}, packed(current ? style.ink : style.muted),
               elided(label, width).c_str());
}

void LessonEditor::draw_steps(Session& session, const Box& box) {
  begin_fixed("steps", box, ImGuiWindowFlags_AlwaysVerticalScrollbar, glm::vec2(em(0.4F)));
  draw_rule(box.min, {box.min.x, box.max.y});
  for (std::size_t step = 0; step < session.player()->lesson().steps.size(); ++step)
    draw_step(session, step);
  ImGui::End();
  try {
    if (const auto change = std::exchange(change_, nullptr)) change();
  } catch (const std::invalid_argument& error) {
    session.status.complain(error.what());
  }
}

Box LessonEditor::draw(Session& session, const Box& room) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float height = editor_rows * ImGui::GetFrameHeightWithSpacing() +
                       2 * style.WindowPadding.y - style.ItemSpacing.y;
  const glm::vec2 corner =
      round(room.max - min(glm::vec2(em(8.5F), height), room.size() * glm::vec2(0.3F, 0.5F)));
  draw_step_words(session, {{room.min.x, corner.y}, room.max});
  draw_steps(session, {{corner.x, room.min.y}, {room.max.x, corner.y}});
  return {room.min, corner};
}

}  // namespace dim3viz
