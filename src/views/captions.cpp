#include "views/captions.h"

#include <fmt/format.h>

#include "launch/code.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

struct Line {
  std::string text;
  Font font;
  Colour colour;
};

void append(std::vector<Line>& lines, std::string_view text, Font font, Colour colour, float most) {
  for (std::string& line : wrapped(text, font, most))
    lines.push_back({std::move(line), font, colour});
}

float height_of(const std::vector<Line>& lines) {
  float height = 0;
  for (const Line& line : lines) height += line.font.line_height();
  return height;
}

void add_lines(Page& page, const std::vector<Line>& lines, glm::vec2 corner) {
  for (const Line& line : lines) {
    page.add(placed(line.text, corner + glm::vec2(0, line.font.line_height() / 2), anchor::left,
                    line.font, line.colour));
    corner.y += line.font.line_height();
  }
}

constexpr glm::vec2 padding{14, 7};

void add_card(Page& page, const Box& box, Colour colour, const std::vector<Line>& lines) {
  page.add(Rect{.box = box, .colour = colour, .radius = 8});
  add_lines(page, lines, box.min + padding);
}

void add_banner(Page& page, const std::vector<Finding>& findings) {
  const Style& style = page.style();
  const Finding& gravest = findings.front();
  const bool error = gravest.severity == Severity::error;
  std::string fix = gravest.fix;
  for (const Finding& other : findings) {
    if (other.code.starts_with("swapped")) fix = other.message();
  }
  const float most = page.remaining().size().x - 2 * padding.x;
  std::vector<Line> lines;
  append(lines, gravest.cause, {17, Face::bold}, error ? style.error : style.warning, most);
  append(lines, fix, {17}, style.ink, most);
  page.take_top(2);
  add_card(page, page.take_top(height_of(lines) + 2 * padding.y),
           error ? style.error_surface : style.warning_surface, lines);
}

}  // namespace

std::string launch_title(const Subject& subject) {
  std::string title =
      fmt::format("grid {}, block {}", shape(subject.launch.grid), shape(subject.launch.block));
  if (subject.drawn == Subject::Drawn::last_legal) return title + " (the last legal launch)";
  if (subject.drawn == Subject::Drawn::corrected) return title + " (corrected)";
  return title;
}

void add_heading(Page& page, const Subject& subject, const std::string& title,
                 const std::string& summary) {
  const float most = page.remaining().size().x;
  Font font{30, Face::bold};
  font.size = std::clamp(std::floor(font.size * most / width(title, font)), 18.0F, font.size);
  const Box strip = page.take_top(42);
  page.add(placed(shortened(title, font, most), {strip.min.x, strip.centre().y}, anchor::left, font,
                  page.style().ink));

  if (!subject.findings.empty() && subject.findings.front().severity != Severity::note) {
    add_banner(page, subject.findings);
  } else {
    std::vector<Line> lines;
    append(lines, summary, {18}, page.style().muted, most);
    add_lines(page, lines, page.take_top(height_of(lines)).min);
  }
  page.take_top(6);
}

void add_formulas(Page& page, const Subject& subject) {
  if (!subject.scene.formulas) return;
  const Style& style = page.style();
  const float most = page.remaining().size().x - 2 * padding.x;
  constexpr Font code{16, Face::mono};
  std::vector<Line> lines;
  if (subject.selected) {
    append(lines,
           fmt::format("{} · global id {}", thread_identity(subject.launch, *subject.selected),
                       global_id(subject.launch, *subject.selected)),
           {16, Face::bold}, style.ink, most);
  }
  for (const std::string& formula : index_formulas(subject.launch, subject.selected))
    append(lines, formula, code, style.ink, most);
  // This keeps the height the same, so that the picture does not jump when a thread is clicked.
  if (!subject.selected)
    append(lines, id_formula(subject.launch, std::nullopt), code, style.ink, most);
  add_card(page, page.take_bottom(height_of(lines) + 2 * padding.y), style.surface, lines);
}

}  // namespace dim3viz
