#include "lesson/question_page.h"

#include <sstream>

#include "base/text.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 padding{26, 18};
constexpr float gap = 28;

/// Lines of code at one size, in a card of at most `room`.
struct Listing {
  struct Line {
    float indent = 0;
    std::string text;
  };

  Font font;
  std::vector<Line> lines;
  bool broken = false;  ///< Some line of the source takes several.

  Listing(const std::string& code, float size, float most) : font{size, Face::mono} {
    std::istringstream source(code);
    for (std::string line; std::getline(source, line);) {
      std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
      const std::size_t spaces = std::min(line.find_first_not_of(' '), line.size());
      const float indent = std::min(width(line.substr(0, spaces), font), most / 2);
      auto pieces = wrapped(line.substr(spaces), font, most - indent);
      broken = broken || pieces.size() > 1;
      pieces.resize(std::max<std::size_t>(pieces.size(), 1));
      for (std::string& piece : pieces) lines.push_back({indent, std::move(piece)});
    }
  }

  float height() const {
    return lines.empty() ? 0
                         : static_cast<float>(lines.size()) * font.line_height() + 2 * padding.y;
  }
};

/// Breaking a line is better than type too small for the back row.
Listing fitting_listing(const std::string& code, glm::vec2 room) {
  for (int size = 28;; --size) {
    Listing listing(code, static_cast<float>(size), room.x - 2 * padding.x);
    if (listing.height() <= room.y && (!listing.broken || size <= 19)) return listing;
    if (listing.font.size > smallest_text) continue;
    while (listing.lines.size() > 1 && listing.height() > room.y) listing.lines.pop_back();
    listing.lines.back().text = "…";
    return listing;
  }
}

void add_listing(Page& page, const Listing& listing) {
  if (listing.lines.empty()) return;
  const Box card = page.take_top(listing.height());
  page.add(Rect{.box = card, .colour = page.style().surface, .radius = 12});
  glm::vec2 pen = card.min + padding + glm::vec2(0, listing.font.line_height() / 2);
  for (const auto& [indent, text] : listing.lines) {
    page.add(
        placed(text, pen + glm::vec2(indent, 0), anchor::left, listing.font, page.style().ink));
    pen.y += listing.font.line_height();
  }
}

void add_label(Page& page, const std::string& lesson_title) {
  const Style& style = page.style();
  const Box strip = page.take_top(40), badge{strip.min, {strip.min.x + 124, strip.max.y}};
  page.add(Rect{.box = badge, .colour = style.accent, .radius = 20});
  page.add(
      placed("Predict", badge.centre(), anchor::centre, {22, Face::bold}, ink_on(style.accent)));
  const float left = badge.max.x + 18;
  page.add(placed(shortened(lesson_title, {22}, strip.max.x - left), {left, strip.centre().y},
                  anchor::left, {22}, style.muted));
}

}  // namespace

void add_question(Page& page, const std::string& lesson_title, const Question& question) {
  page.confine(page.remaining().grown(glm::vec2(-24, -20)));
  add_label(page, lesson_title);
  page.take_top(gap / 2);
  const glm::vec2 room = page.remaining().size();
  Paragraph words(room.x);
  words.append(question.text, {question.text.size() > 150 ? 30.0F : 38.0F, Face::bold},
               page.style().ink);
  const Listing listing = fitting_listing(question.code, room - glm::vec2(0, words.height() + gap));
  page.take_top(std::max(0.0F, room.y - words.height() - gap - listing.height()) * 0.4F);
  words.add_to(page, page.take_top(words.height() + gap).min);
  add_listing(page, listing);
}

}  // namespace dim3viz
