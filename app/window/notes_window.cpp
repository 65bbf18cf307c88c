#include "app/window/notes_window.h"

#include <fmt/format.h>

#include <ranges>

#include "raster/painter.h"
#include "views/facts/facts.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

std::string filled_once_loaded(const std::string& words, const Player& player,
                               const Subject& subject) {
  return player.arrived() ? filled(words, subject) : words;
}

std::string next_page_words(const Player& player) {
  const auto pages = pages_of(player.lesson());
  if (player.page() + 1 == pages.size()) return "This is the last page.";
  const LessonPage next = pages[player.page() + 1];
  const Step& step = player.lesson().steps[next.step];
  if (next.asks) return "Next, a question: " + step.question.text;
  if (next.step == player.step()) return "Next: the answer.";
  return "Next: " + (step.scene.words.title.empty() ? "a figure." : step.scene.words.title);
}

/// As large as fits.
Paragraph notes_paragraph(const std::string& notes, glm::vec2 room, Colour colour) {
  for (int size = 40;; size -= 2) {
    Paragraph paragraph(room.x);
    for (const auto line : std::views::split(notes, '\n'))
      paragraph.append(std::string_view(line.begin(), line.end()), {static_cast<float>(size)},
                       colour);
    if (paragraph.height() <= room.y || size <= 12) return paragraph;
  }
}

}  // namespace

std::string notes_on_show(const Player& player, const Subject& subject) {
  return filled_once_loaded(player.lesson().steps[player.step()].notes, player, subject);
}

bool NotesWindow::follow(const Player& player, const Subject& subject) {
  const std::string& answer = player.lesson().steps[player.step()].question.answer;
  const Words words{
      fmt::format("{} / {}   {}", player.page() + 1, player.page_count(), player.lesson().title),
      answer.empty() ? "" : "Expected answer: " + filled_once_loaded(answer, player, subject),
      notes_on_show(player, subject), next_page_words(player), subject.scene.theme};
  if (std::exchange(words_, words) != words || window_.needs_painting()) paint();
  return !window_.is_closed();
}

void NotesWindow::paint() {
  const glm::ivec2 pixels = max(window_.pixels(), 16);
  Page page(glm::vec2(pixels) / pixels_per_unit(pixels, TextSize::large), words_.theme);
  const Style& style = page.style();
  const auto add_line = [&](const std::string& words, Font font, Colour colour, bool on_top) {
    if (words.empty()) return;
    Paragraph line(page.remaining().size().x);
    line.append(words, font, colour);
    const float height = line.height() + 12;
    line.add_to(
        page, on_top ? page.take_top(height).min : page.take_bottom(height).min + glm::vec2(0, 12));
  };
  add_line(words_.heading, {26, Face::bold}, style.muted, true);
  add_line(words_.answer, {32, Face::bold}, style.accent, true);
  add_line(words_.next, {24}, style.muted, false);
  const Box room = page.remaining();
  notes_paragraph(words_.notes.empty() ? "This step has no notes." : words_.notes, room.size(),
                  words_.notes.empty() ? style.muted : style.ink)
      .add_to(page, room.min);
  const Frame frame = prepare_frame(std::move(page).finish(fixed_viewport(room)), pixels);
  CpuPainter painter;
  painter.load(frame);
  window_.show(painter.paint(frame.whole()), pixels);
}

}  // namespace dim3viz
