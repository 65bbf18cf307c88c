#include "views/parts/captions.h"

#include <fmt/format.h>
#include <algorithm>
#include "base/text.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 padding{14, 7};
constexpr float key_width = 23;

Paragraph card_text(const Page& page) {
  return Paragraph(page.remaining().size().x - 2 * padding.x);
}

Paragraph code_text(const Page& page, const std::string& lead,
                    const std::vector<std::string>& code) {
  const float size = page.narrow() ? smallest_text : 16;
  Paragraph words = card_text(page);
  words.append(lead, {size, Face::bold}, page.style().ink);
  for (const std::string& line : code) words.append(line, {size, Face::mono}, page.style().ink);
  return words;
}

void add_card(Page& page, const Box& box, Colour colour, const Paragraph& words) {
  page.add(Rect{.box = box, .colour = colour, .radius = 8});
  words.add_to(page, box.min + padding);
}

void add_statistic(Page& page, const Statistic& statistic, Box box, float size) {
  if (statistic.colour) {
    page.add(Rect{.box = {box.min + glm::vec2(0, 4), box.min + glm::vec2(14, size + 21)},
                  .colour = *statistic.colour,
                  .radius = 3});
    box.min.x += key_width;
  }
  const float most = box.size().x - 8;
  const Font value = fitted(statistic.value, {size, Face::bold}, most),
             label = fitted(statistic.label, {16}, most);
  page.add(placed(shortened(statistic.value, value, most), box.min + glm::vec2(0, size / 2 + 2),
                  anchor::left, value, page.style().ink));
  page.add(placed(shortened(statistic.label, label, most), box.min + glm::vec2(0, size + 13),
                  anchor::left, label, page.style().muted));
}

/// All that a bare figure keeps of its statistics: the keys to their colours.
void add_colour_keys(Page& page, const std::vector<Statistic>& statistics) {
  constexpr Font font{16};
  Box rest;
  for (const Statistic& statistic : statistics) {
    if (!statistic.colour) continue;
    const std::string words = statistic.value + " " + statistic.label;
    const float length = key_width + width(words, font);
    if (length > rest.size().x) rest = page.set_aside(page.take_top(28));
    const glm::vec2 pen(rest.min.x, rest.centre().y);
    page.add(Rect{.box = {pen - glm::vec2(0, 9), pen + glm::vec2(18, 9)},
                  .colour = *statistic.colour,
                  .radius = 1});
    page.add(
        placed(words, pen + glm::vec2(key_width + 2, 0), anchor::left, font, page.style().ink));
    rest.min.x += length + 18;
  }
}

}  // namespace

std::string stand_in_note(const Subject& subject) {
  if (subject.drawn == Subject::Drawn::last_legal) return " (the last legal launch)";
  return subject.drawn == Subject::Drawn::corrected ? " (corrected)" : "";
}

std::string launch_title(const Subject& subject) {
  const bool of_kernel = needs_of(subject.scene).resources;
  return fmt::format(
      "{}grid {}, block {}{}", of_kernel ? subject.scene.kernel.call.name + ": " : "",
      shape(subject.launch.grid), shape(subject.launch.block), stand_in_note(subject));
}

void add_title(Page& page, const std::string& title) {
  if (page.bare) return;
  const float most = page.remaining().size().x;
  const Font font = fitted(title, {page.subheadings ? 22.0F : 30.0F, Face::bold}, most, 18);
  const Box strip = page.take_top(page.subheadings ? 32 : 42);
  page.add(placed(shortened(title, font, most), {strip.min.x, strip.centre().y}, anchor::left, font,
                  page.style().ink));
}

void add_banner(Page& page, const std::vector<Finding>& findings) {
  const Style& style = page.style();
  const Finding& gravest = findings.front();
  const bool error = gravest.severity == Severity::error;
  std::string fix = gravest.fix;
  for (const Finding& other : findings) {
    if (other.code == Code::swapped_arguments || other.code == Code::swapped_axes)
      fix = other.message();
  }
  const float size = page.narrow() ? 15 : 17;
  Paragraph words = card_text(page);
  words.append(gravest.cause, {size, Face::bold}, error ? style.error : style.warning);
  words.append(fix, {size}, style.ink);
  page.take_top(2);
  add_card(page, page.set_aside(page.take_top(words.height() + 2 * padding.y)),
           error ? style.error_surface : style.warning_surface, words);
  page.take_top(6);
}

void add_heading(Page& page, const std::string& title, const std::string& summary,
                 const std::string& small_print) {
  if (page.bare) return;
  add_title(page, title);
  Paragraph words(page.remaining().size().x);
  words.append(summary, {page.narrow() ? 16.0F : 18.0F}, page.style().muted);
  if (!small_print.empty()) words.append(small_print, {smallest_text}, page.style().muted);
  // Two figures side by side then mostly start at one height.
  const float least = small_print.empty() ? 44 : 60;
  words.add_to(page, page.take_top(std::max(words.height(), page.narrow() ? least : 0)).min);
  page.take_top(6);
}

void add_heading(Page& page, const Subject& subject, const std::string& title,
                 const std::string& summary) {
  if (subject.findings.empty() || subject.findings.front().severity == Severity::note) {
    add_heading(page, title, summary);
  } else {
    add_title(page, title);
    add_banner(page, subject.findings);
  }
  if (page.bare && subject.drawn != Subject::Drawn::as_asked)
    add_remark(page, "Shown: " + launch_title(subject));
}

void add_remark(Page& page, const std::string& remark) {
  Paragraph words(page.remaining().size().x);
  words.append(remark, {16}, page.style().muted);
  words.add_to(page, page.set_aside(page.take_top(words.height() + 2)).min);
}

void add_excuse(Page& page, const std::string& title, const std::string& reason) {
  page.bare ? add_remark(page, reason) : add_heading(page, title, reason);
}

float code_card_height(const Page& page, const std::string& lead,
                       const std::vector<std::string>& code) {
  return code_text(page, lead, code).height() + 2 * padding.y;
}

void add_code_card(Page& page, const Scene& scene, const std::string& lead,
                   const std::vector<std::string>& code, float least_height) {
  constexpr float least_picture = 240;
  const float height = std::max(least_height, code_card_height(page, lead, code));
  if (scene.formulas && !page.bare && page.remaining().size().y - height >= least_picture)
    add_card(page, page.take_bottom(height), page.style().surface, code_text(page, lead, code));
}

void add_formulas(Page& page, const Subject& subject) {
  std::vector<std::string> code = index_formulas(subject.launch, subject.selected);
  std::string lead;
  // One more line either way, so that the picture does not jump when a thread is clicked.
  if (const auto& thread = subject.selected) {
    lead = fmt::format("{} · global id {}", thread_identity(subject.launch, *thread),
                       global_id(subject.launch, *thread));
  } else {
    code.push_back(id_formula(subject.launch, std::nullopt));
  }
  add_code_card(page, subject.scene, lead, code);
}

void add_statistics(Page& page, const std::vector<Statistic>& statistics) {
  if (page.bare) return add_colour_keys(page, statistics);
  const float size = page.narrow() ? 20 : 28, across = page.remaining().size().x;
  const std::size_t rows = ceil_div(statistics.size(), static_cast<std::size_t>(across / 170));
  const std::size_t columns = ceil_div(statistics.size(), rows);
  const float pitch = across / static_cast<float>(columns);
  Box row;
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    if (i % columns == 0) row = page.take_top(size + 28);
    const float left = row.min.x + pitch * static_cast<float>(i % columns);
    add_statistic(page, statistics[i], {{left, row.min.y}, {left + pitch, row.max.y}}, size);
  }
  page.take_top(4);
}

void add_statistics_aside(Page& page, const std::vector<Statistic>& statistics) {
  const auto count = static_cast<float>(statistics.size());
  const float pitch = std::min(72.0F, page.remaining().size().y / count);
  if (page.bare || page.narrow() || pitch < 46) {
    add_statistics(page, statistics);
    return;
  }
  Box column = page.take_right(216);
  page.take_right(20);
  column.min.y = column.centre().y - pitch * count / 2;
  for (const Statistic& statistic : statistics) {
    add_statistic(page, statistic,
                  {column.min + glm::vec2(statistic.colour ? 0 : key_width, 0), column.max},
                  std::min(30.0F, pitch - 27));
    column.min.y += pitch;
  }
}

std::string percent(double fraction) {
  // Rounding must not claim the whole, or nothing.
  if (fraction > 0.9995 && fraction < 1) return "over 99.9%";
  if (fraction > 0 && fraction < 0.001) return "under 0.1%";
  return fmt::format("{:.3g}%", 100 * fraction);
}

}  // namespace dim3viz
