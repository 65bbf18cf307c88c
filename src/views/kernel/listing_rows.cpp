#include "views/kernel/listing_rows.h"

#include "views/kernel/listing_scroll.h"

namespace dim3viz {
namespace {

struct RowMaker {
  float room = 0;
  Font font;
  bool halves_indents = false, has_prefaces = false;

  std::vector<ListingRow> rows;
  std::size_t wraps = 0;  ///< Those of code, apart from whole lines of comment.

  void add(const ListedLine& line) {
    if (line.is_preface && !has_prefaces) return;
    if (!rows.empty() && rows.back().line->place.file != line.place.file)
      rows.push_back({.line = &line, .names_file = true});
    const float letter = advance(' ', font), hang = 2 * letter;
    const float indent =
        std::min(std::max(room / 3, room - width(line.code.text, font) - 1),
                 letter * static_cast<float>(line.code.indent) / (halves_indents ? 2.0F : 1.0F));
    const std::vector<CodePiece> pieces = wrap_code(line.code, font, room - indent, hang);
    for (const CodePiece& piece : pieces) {
      const bool is_first = &piece == pieces.data();
      rows.push_back({&line, false, is_first, piece, indent + (is_first ? 0 : hang)});
    }
    if (!line.code.is_comment()) wraps += pieces.size() - 1;
    add_badges(line, indent);
  }

  /// They go after the text if they all fit there.
  void add_badges(const ListedLine& line, float indent) {
    constexpr float padding = 6, gap = 4;
    const auto width_of = [](const ListedLine::Badge& badge) {
      return width(badge.text, {smallest_text}) + 2 * padding;
    };
    float all = -gap;
    for (const ListedLine::Badge& badge : line.badges) all += width_of(badge) + gap;
    float pen = rows.back().indent + 3 * gap +
                width(std::string_view(line.code.text).substr(rows.back().piece.begin), font);
    if (pen + all > room) pen = HUGE_VALF;
    for (const ListedLine::Badge& badge : line.badges) {
      const float length = width_of(badge);
      if (pen + length > room + gap) {
        pen = std::max(0.0F, std::min(indent, room - std::min(all, std::max(room, length))));
        rows.push_back({.line = &line});
      }
      rows.back().badges.push_back({&badge, pen, length});
      pen += length + gap;
    }
  }

  RowMaker&& with(const std::vector<ListedLine>& lines) && {
    for (const ListedLine& line : lines) add(line);
    return std::move(*this);
  }
};

}  // namespace

ListingLayout::ListingLayout(const std::vector<ListedLine>& lines, glm::vec2 room) {
  const bool is_deep = std::ranges::none_of(lines, [](const ListedLine& line) {
    return line.code.indent > 0 && line.code.indent < 4 && !line.code.is_comment();
  });
  const auto fits = [&](std::size_t count) {
    return static_cast<float>(count) * pitch() <= room.y;
  };
  RowMaker best = RowMaker{room.x, {smallest_text, Face::mono}, is_deep}.with(lines);
  const std::size_t least_rows = best.rows.size();
  const auto takes = [&](RowMaker maker) {
    if (!fits(maker.rows.size()) || maker.wraps > best.wraps) return false;
    best = std::move(maker);
    return true;
  };
  // The largest type that wraps no more lines than the smallest does, and shows them all.
  for (; font.size > smallest_text; font.size -= 1) {
    if (fits(least_rows) && takes(RowMaker{room.x, font, is_deep}.with(lines))) break;
  }
  if (fits(least_rows)) {
    if (is_deep) takes(RowMaker{room.x, font}.with(lines));
    takes(RowMaker{room.x, font, best.halves_indents, true}.with(lines));
  } else {
    // It scrolls in any case, so the comments above its functions cost nothing.
    best = RowMaker{room.x, font, is_deep, true}.with(lines);
  }
  rows = std::move(best.rows);
  shown = std::min(rows.size(), static_cast<std::size_t>(std::max(0.0F, room.y / pitch())));
}

std::size_t ListingLayout::first_row(const std::vector<unsigned>& visits, std::size_t now) const {
  const auto starts_statement = [&](std::size_t row) {
    return rows[row].names_file || (rows[row].is_first && !rows[row].line->code.continues);
  };
  // A line is shown from the start of its statement, or else from its own.
  std::vector<RowSpan> spans;
  for (std::size_t row = 0, statement = 0, own = 0; row < rows.size(); ++row) {
    if (starts_statement(row)) statement = row;
    if (rows[row].is_first) own = row;
    const unsigned index = rows[row].line->index;
    spans.resize(std::max<std::size_t>(spans.size(), index + 1));
    if (index != 0 && !rows[row].names_file)
      spans[index] = {row - statement < shown ? statement : own, std::min(row + 1, own + shown)};
  }
  return ListingScroll{rows.size(), shown, starts_statement}.first_row(
      visits.size(), now, [&](std::size_t step) {
        return visits[step] < spans.size() ? spans[visits[step]] : RowSpan{};
      });
}

}  // namespace dim3viz
