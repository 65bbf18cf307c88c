#include "views/program/host_source.h"

#include <fmt/format.h>
#include <filesystem>
#include "base/text.h"
#include "views/kernel/listing_scroll.h"
#include "views/kernel/syntax.h"
#include "views/parts/paragraph.h"
#include "views/program/narration.h"

namespace dim3viz::story {
namespace {

using recorded::Place;

constexpr float source_header = 24;
constexpr std::size_t most_pieces = 3, context_lines = 200;

/// Where the step is, which for the start and the end is where its finding or nearest event is.
Place focus_of(const Story& story, unsigned step) {
  const Event* event = story.event(step);
  if (event != nullptr && event->place.line > 0) return event->place;
  for (const Remark* remark : story.remarks(step)) {
    if (remark->finding.line > 0 && remark->finding.severity != Severity::note)
      return {remark->finding.file, remark->finding.line};
  }
  for (unsigned other = step; other > 0; --other) {
    if (event = story.event(other); event != nullptr && event->place.line > 0) return event->place;
  }
  for (const Event& later : story.recording.events) {
    if (later.place.line > 0) return later.place;
  }
  return {story.recording.files.empty() ? "" : story.recording.files.front()};
}

unsigned line_of_main(const std::vector<std::string_view>& lines) {
  const auto found = std::ranges::find_if(lines, [](std::string_view line) {
    return trimmed(line).starts_with("int main(") || trimmed(line).starts_with("int main (");
  });
  return found == lines.end() ? 1 : static_cast<unsigned>(found - lines.begin()) + 1;
}

/// The largest in which the lines fit, apart from very long ones. It is the same at every step.
Font font_for(const std::vector<std::string_view>& lines, float room) {
  constexpr std::size_t usual_length = 60;
  std::size_t longest = 1;
  for (const std::string_view line : lines) longest = std::max(longest, line.size());
  const std::string sample(std::min(longest, usual_length), 'x');
  return fitted(sample, {18, Face::mono}, room);
}

struct Mark {
  std::optional<unsigned> step;  ///< The next at this line, or else the first.
  std::optional<Severity> fault, related;
};

std::map<unsigned, Mark> marks_in(const Story& story, unsigned step, const std::string& file,
                                  unsigned first, unsigned last) {
  std::map<unsigned, Mark> marks;
  for (unsigned line = first; line <= last; ++line)
    marks[line].step = story.next_at({file, line}, step);
  for (const Remark* remark : story.remarks(step)) {
    const Finding& finding = remark->finding;
    if (finding.severity == Severity::note) continue;
    if (finding.file == file && !marks[finding.line].fault)
      marks[finding.line].fault = finding.severity;
    for (const Finding::Related& related : finding.related) {
      if (related.file == file)
        marks[related.line].related = marks[related.line].related.value_or(finding.severity);
    }
  }
  return marks;
}

/// A line, or a part of one that is too long.
struct Piece {
  unsigned line = 0;
  const CodeLine* code = nullptr;
  CodePiece part;
  std::size_t indent = 0;  ///< In characters.
  bool is_cut = false;     ///< The rest of its line is left out.

  bool is_first() const { return part.begin == 0; }
};

/// Deep indentation is halved, to leave room for the code.
std::vector<Piece> pieces_of(const std::vector<CodeLine>& lines, unsigned first, Font font,
                             float room) {
  const float letter = advance(' ', font);
  std::vector<Piece> pieces;
  for (unsigned line = first; const CodeLine& code : lines) {
    const std::size_t indent =
        std::min({code.indent, 1 + code.indent / 2, static_cast<std::size_t>(room / letter / 4)});
    // Later pieces are indented, and the last may need an ellipsis.
    const std::vector<CodePiece> parts =
        wrap_code(code, font, room - letter * static_cast<float>(indent), 4 * letter);
    for (std::size_t i = 0; i < std::min(parts.size(), most_pieces); ++i)
      pieces.push_back({line, &code, parts[i], indent + (i == 0 ? 0 : 2)});
    pieces.back().is_cut = parts.size() > most_pieces;
    ++line;
  }
  return pieces;
}

/// Steps are taken a few thousand at a time, so that a long recording is as quick as a short one.
std::size_t first_piece(const Story& story, unsigned step, const Place& focus,
                        const std::vector<Piece>& pieces, std::size_t count) {
  constexpr unsigned steps_together = 4096;
  const auto starts_statement = [&](std::size_t i) {
    return pieces[i].is_first() && !pieces[i].code->continues;
  };
  const auto span_of = [&](unsigned line) {
    const auto own = std::ranges::equal_range(
        pieces, std::clamp(line, pieces.front().line, pieces.back().line), {}, &Piece::line);
    const auto first = static_cast<std::size_t>(own.begin() - pieces.begin());
    RowSpan span{first, first + std::min(own.size(), count)};
    while (span.first > 0 && !starts_statement(span.first) && span.end - span.first < count)
      --span.first;
    return starts_statement(span.first) ? span : RowSpan{first, span.end};
  };
  const unsigned start = step - step % steps_together;
  return ListingScroll{pieces.size(), count, starts_statement}.first_row(
      std::min(steps_together, story.last + 1 - start), step - start, [&](std::size_t i) {
        if (start + i == step) return span_of(focus.line);
        const Event* event = story.event(start + static_cast<unsigned>(i));
        const bool is_here =
            event != nullptr && event->place.line > 0 && event->place.file == focus.file;
        return is_here ? span_of(event->place.line) : RowSpan{};
      });
}

void add_piece(Page& page, const Box& box, const Piece& piece, Font font, float gutter,
               const Mark& mark, bool current) {
  const Style& style = page.style();
  const auto noted = mark.fault ? mark.fault : mark.related;
  const Colour alarm = noted == Severity::warning ? style.warning : style.error;
  if (current || mark.fault) {
    const Colour colour = noted ? alarm : style.accent;
    page.add(Rect{.box = box.grown(glm::vec2(0, 0.3F)),
                  .colour = mix(style.background, colour, current ? 0.22F : 0.12F)});
    if (current)
      page.add(Rect{.box = {box.min, {box.min.x + 4, box.max.y + 0.3F}}, .colour = colour});
  }
  const float y = box.centre().y;

  if (piece.is_first()) {
    page.add(placed(std::to_string(piece.line), {box.min.x + gutter - 9, y}, anchor::right,
                    {smallest_text, noted || mark.step ? Face::bold : Face::regular},
                    noted ? alarm : (mark.step ? style.accent : style.muted)));
  }
  const float letter = advance(' ', font);
  const float end =
      add_code(page, *piece.code, piece.part,
               {box.min.x + gutter + letter * static_cast<float>(piece.indent), y}, font);
  if (piece.is_cut) page.add(placed("…", {end + letter, y}, anchor::left, font, style.muted));
  if (!mark.step) return;
  page.add_link({box, [step = *mark.step](glm::vec2) {
                   return Link::Target{fmt::format("Go to step {}", step), going_to(step)};
                 }});
}

}  // namespace

void add_host_source(Page& page, const Box& area, const Story& story, unsigned step) {
  const Style& style = page.style();
  Place focus = focus_of(story, step);
  const auto source = story.recording.sources.find(focus.file);
  std::vector<std::string_view> lines =
      lines_of(source == story.recording.sources.end() ? std::string_view() : source->second);
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  const bool is_start = step == 0 && line_of_main(lines) > 1;
  if (is_start || focus.line == 0) focus.line = line_of_main(lines);
  const Event* event = story.event(step);
  const bool marked = is_start || (event != nullptr && event->place.line > 0);

  std::string header = printable(std::filesystem::path(focus.file).filename().string());
  if (event != nullptr)
    header += marked ? fmt::format(", line {}", focus.line) : " (this step's line is not known)";
  if (focus.line > lines.size()) header += header.empty() ? "" : " (its text was not recorded)";
  page.add(placed(shortened(header, {15}, area.size().x), area.min + glm::vec2(0, 10), anchor::left,
                  {15}, style.muted));
  if (focus.line > lines.size()) return;

  const auto first =
      static_cast<unsigned>(focus.line - std::min<std::size_t>(focus.line - 1, context_lines));
  const auto last = static_cast<unsigned>(std::min(lines.size(), focus.line + context_lines));
  const float gutter =
      std::max(34.0F, width(std::to_string(lines.size()), {smallest_text, Face::bold}) + 16);
  const Font font = font_for(lines, area.size().x - gutter - 2);
  const std::vector<CodeLine> code = code_lines(source->second, first, last);
  const std::vector<Piece> pieces = pieces_of(code, first, font, area.size().x - gutter - 2);
  const float pitch = font.line_height();
  const std::size_t count =
      std::min(pieces.size(),
               static_cast<std::size_t>(std::max(0.0F, (area.size().y - source_header) / pitch)));
  if (count == 0) return;
  const std::size_t start = first_piece(story, step, focus, pieces, count),
                    end = std::min(start + count, pieces.size());

  std::map<unsigned, Mark> marks =
      marks_in(story, step, focus.file, pieces[start].line, pieces[end - 1].line);
  for (std::size_t i = start; i < end; ++i) {
    const float top = area.min.y + source_header + pitch * static_cast<float>(i - start);
    add_piece(page, {{area.min.x, top}, {area.max.x, top + pitch}}, pieces[i], font, gutter,
              marks[pieces[i].line], marked && pieces[i].line == focus.line);
  }
}

}  // namespace dim3viz::story
