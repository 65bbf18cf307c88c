#include "app/window/lesson_picker.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "lesson/library.h"
#include "lesson/thumbnail.h"

namespace dim3viz {
namespace {

constexpr const char* picker_title = "Lessons";

/// Where the arrow keys take the choice among `count` cards.
std::size_t stepped(std::size_t current, std::size_t columns, std::size_t count) {
  std::size_t next = current;
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) next += 1;
  if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) next -= 1;
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) next += columns;
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) next -= columns;
  return next < count ? next : current;
}

}  // namespace

std::vector<LessonPicker::Card> LessonPicker::read_cards(Progress& progress) {
  std::vector<Card> cards;
  for (const std::string& name : builtin_lesson_names()) cards.push_back({find_lesson(name)});
  for (const auto& file : own_lesson_files()) {
    progress.check();
    try {
      cards.push_back({read_lesson(file)});
    } catch (const std::exception& error) {
      cards.push_back({{.file = file, .title = file.filename().string()}, error.what()});
    }
  }
  return cards;
}

void LessonPicker::collect() {
  if (!reading_ || !reading_->ready()) return;
  cards_ = reading_->take();
  reading_.reset();
  current_ = std::min(current_, cards_.size() - 1);
}

bool LessonPicker::draw_card(std::size_t card, Theme theme, float width) {
  const Style& style = style_of(theme);
  const Lesson& lesson = cards_[card].lesson;
  const glm::vec2 corner = round(to_glm(ImGui::GetCursorScreenPos())),
                  picture(width, std::round(width * 0.6F)), size = picture + glm::vec2(0, em(2.7F));
  ImGui::PushID(static_cast<int>(card));
  const bool clicked = ImGui::InvisibleButton("card", to_imgui(size));
  ImGui::PopID();
  const bool pointed = ImGui::IsItemHovered() && to_glm(ImGui::GetIO().MouseDelta) != glm::vec2(0);
  if (pointed || clicked) current_ = card;
  if (!ImGui::IsItemVisible()) return false;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 from = to_imgui(corner), to = to_imgui(corner + picture);
  if (cards_[card].problem.empty())
    thumbnails_.draw(card, cover_scene(lesson, theme), {corner, corner + picture});
  const bool current = card == current_;
  list.AddRect(from, to, packed(current ? style.accent : style.rule), 0.0F,
               current ? em(0.15F) : 1);

  const WithFace face(current ? Face::bold : Face::regular, 0.95F);
  const std::string name = lesson.file.empty() ? lesson.title : "Yours: " + lesson.title;
  const ImVec4 clip{from.x, from.y, to.x, to.y + em(2.25F)};
  list.AddText(nullptr, 0, {from.x, to.y + em(0.2F)},
               packed(cards_[card].problem.empty() ? style.ink : style.error), name.c_str(),
               nullptr, width, &clip);
  return clicked;
}

std::optional<LessonPicker::Choice> LessonPicker::draw_cards(Theme theme) {
  ImGui::BeginChild("cards", {0, -ImGui::GetFrameHeightWithSpacing() - em(0.3F)},
                    ImGuiChildFlags_AlwaysUseWindowPadding,
                    ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const float gap = em(0.6F), across = ImGui::GetContentRegionAvail().x + gap;
  const auto columns = static_cast<std::size_t>(std::clamp(across / em(9.5F), 1.0F, 6.0F));
  const float width = std::max(8.0F, std::floor(across / static_cast<float>(columns) - gap));
  const std::size_t before = std::exchange(current_, stepped(current_, columns, cards_.size()));
  const bool scrolls = current_ != before;
  bool chosen = !cards_.empty() && ImGui::IsKeyPressed(ImGuiKey_Enter, false);
  for (std::size_t card = 0; card < cards_.size(); ++card) {
    if (card % columns != 0) ImGui::SameLine(0, gap);
    chosen = draw_card(card, theme, width) || chosen;
    if (scrolls && card == current_) ImGui::SetScrollHereY();
  }
  ImGui::EndChild();
  if (!chosen || !cards_[current_].problem.empty()) return std::nullopt;
  return Choice{cards_[current_].lesson};
}

std::optional<LessonPicker::Choice> LessonPicker::draw(Theme theme) {
  const bool opening = std::exchange(opening_, false);
  if (opening) {
    // A card from last time may be older than its file.
    cards_.clear();
    reading_ = std::make_unique<Job<std::vector<Card>>>(read_cards, glfwPostEmptyEvent);
  }
  collect();
  const glm::vec2 window = to_glm(ImGui::GetIO().DisplaySize);
  if (!begin_dialog(picker_title, opening, max(window - em(1.5F), glm::vec2(1))))
    return std::nullopt;

  std::optional<Choice> choice = draw_cards(theme);
  if (ImGui::Button("New lesson")) choice.emplace();
  tooltip("Start your own lesson from the current figure.");
  ImGui::SameLine();
  if (ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape) || choice) {
    thumbnails_.pause();
    ImGui::CloseCurrentPopup();
  }
  if (!cards_.empty()) {
    const Card& card = cards_[current_];
    ImGui::SameLine(0, em(1));
    text(card.problem.empty() ? card.lesson.summary : card.problem);
    if (!card.problem.empty()) tooltip(card.problem);
  }
  ImGui::EndPopup();
  return choice;
}

}  // namespace dim3viz
