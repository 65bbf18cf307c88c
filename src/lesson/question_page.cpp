#include "lesson/question_page.h"

#include "views/kernel/syntax.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 padding{26, 18};
constexpr float gap = 28;

/// Lines of code at one size, in a card of at most `room`.
struct Listing {
  struct Line {
    const CodeLine* code = nullptr;  ///< Null for the ellipsis that ends too long a listing.
    CodePiece piece;
    float indent = 0;
  };

  Font font;
  std::vector<Line> lines;
  bool broken = false;  ///< Some line of the source takes several.

  Listing(const std::vector<CodeLine>& source, float size, float most) : font{size, Face::mono} {
    const float letter = advance(' ', font);
    for (const CodeLine& code : source) {
      const float indent = std::min(letter * static_cast<float>(code.indent), most / 2);
      for (const CodePiece& piece : wrap_code(code, font, most - indent, 2 * letter)) {
        broken = broken || piece.begin > 0;
        lines.push_back({&code, piece, indent + (piece.begin > 0 ? 2 * letter : 0)});
      }
    }
  }

  float height() const {
    return lines.empty() ? 0
                         : static_cast<float>(lines.size()) * font.line_height() + 2 * padding.y;
  }
};

/// Breaking a line is better than type too small for the back row.
Listing fitting_listing(const std::vector<CodeLine>& code, glm::vec2 room) {
  for (int size = 28;; --size) {
    Listing listing(code, static_cast<float>(size), room.x - 2 * padding.x);
    if (listing.height() <= room.y && (!listing.broken || size <= 19)) return listing;
    if (listing.font.size > smallest_text) continue;
    while (listing.lines.size() > 1 && listing.height() > room.y) listing.lines.pop_back();
    if (!listing.lines.empty()) listing.lines.back().code = nullptr;
    return listing;
  }
}

void add_listing(Page& page, const Listing& listing) {
  if (listing.lines.empty()) return;
  const Box card = page.take_top(listing.height());
  page.add(Rect{.box = card, .colour = page.style().surface, .radius = 12});
  glm::vec2 pen = card.min + padding + glm::vec2(0, listing.font.line_height() / 2);
  for (const auto& [code, piece, indent] : listing.lines) {
    const glm::vec2 left = pen + glm::vec2(indent, 0);
    if (code != nullptr) {
      add_code(page, *code, piece, left, listing.font);
    } else {
      page.add(placed("…", left, anchor::left, listing.font, page.style().ink));
    }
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
  const std::vector<CodeLine> code = code_lines(question.code);
  const Listing listing = fitting_listing(code, room - glm::vec2(0, words.height() + gap));
  page.take_top(std::max(0.0F, room.y - words.height() - gap - listing.height()) * 0.4F);
  words.add_to(page, page.take_top(words.height() + gap).min);
  add_listing(page, listing);
}

}  // namespace dim3viz
