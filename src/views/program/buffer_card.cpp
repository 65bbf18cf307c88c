#include "views/program/buffer_card.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "sim/floats.h"
#include "views/kernel/kernel_captions.h"
#include "views/program/narration.h"

namespace dim3viz::story {
namespace {

constexpr float card_margin = 9, cell_gap = 3, ellipsis_width = 20;

std::string text_of(const Value& value, Font font, float most) {
  if (value.maker == Maker::nobody) return "?";
  const ptx::Type type = value.type;
  if (type.kind == ptx::Type::bits && type.size == 1) return fmt::format("{:02x}", value.bits);
  if (type.is_float()) return number_text(sim::decode(value.bits, type), font, most);
  const bool is_signed = type.kind == ptx::Type::signed_int;
  const auto extended = static_cast<std::int64_t>(sim::extended(value.bits, type.size, is_signed));
  std::string exact = is_signed ? std::to_string(extended) : std::to_string(value.bits);
  if (width(exact, font) <= most) return exact;
  return fmt::format("{:.1e}",
                     is_signed ? static_cast<double>(extended) : static_cast<double>(value.bits));
}

std::string type_of(const Buffer& buffer, const ptx::Element& element) {
  if (element.name.empty() || element.size == 0) return "bytes";
  std::string name = element.name == "unsigned int" ? "unsigned" : printable(element.name);
  if (buffer.kind == Buffer::pageable) return name + "[]";
  if (buffer.pitch > 0)
    return fmt::format("{}[{}][{}]", name, buffer.bytes / buffer.pitch,
                       buffer.row_bytes / element.size);
  if (buffer.kind == Buffer::variable && buffer.bytes == element.size) return name;
  return fmt::format("{}[{}]", name, buffer.bytes / element.size);
}

std::string_view tag_of(const Buffer& buffer) {
  // In the order of `Buffer::Kind`.
  constexpr std::array tags{"", "pinned", "managed", "", "array", "variable"};
  return tags.at(buffer.kind);
}

std::string size_of(const Buffer& buffer) {
  // Of the host's ordinary memory, only what was copied is known to exist.
  return (buffer.kind == Buffer::pageable ? "≥ " : "") + size_text(buffer.bytes);
}

std::string news_of(const Buffer& buffer, const Contents& contents) {
  if (contents.state == Contents::dated)
    return fmt::format("as at step {}", grouped(contents.seen));
  if (contents.state != Contents::current) return "";
  if (contents.unset > 0 && contents.unset < buffer.bytes && buffer.pitch == 0)
    return size_text(contents.unset) + " unset";
  return buffer.pitch > 0 ? "pitch " + grouped(buffer.pitch) : "";
}

void add_cell(Page& page, const Box& box, const Value& value, const std::string& text, Font font,
              bool dated) {
  const Style& style = page.style();
  if (value.maker == Maker::nobody) {
    page.add(Rect{.box = box.grown(-0.6F), .colour = style.rule, .radius = 4, .stroke = 1.2F});
  } else {
    page.add(Rect{.box = box,
                  .colour = mix(style.background, colour_of(value.maker, style), dated ? 0.45F : 1),
                  .radius = 4});
  }
  page.add(placed(shortened(text, font, box.size().x - 2), box.centre(), anchor::centre, font,
                  dated || value.maker == Maker::nobody ? style.muted : style.ink));
}

/// As many of the first values as fit in a row, and then the last.
struct Cells {
  struct Cell {
    const Value* value = nullptr;
    std::string text;
    float width = 0;
  };

  Cells(const Contents& contents, Font type, float across) : font(type) {
    const float longest = std::min(4.3F * font.size, (across - ellipsis_width) / 2 - 12);
    const auto cell_of = [&](const Value& value) {
      std::string text = text_of(value, font, longest);
      const float least = std::max(1.7F * font.size, width(text, font) + 10);
      return Cell{&value, std::move(text), least + cell_gap};
    };
    for (const Value& value : contents.first) first.push_back(cell_of(value));
    if (contents.last) last = cell_of(*contents.last);
    whole = contents.first_is_all;
    if (whole && first.size() > 1 && spare(across) < 0) {
      whole = false;
      last = first.back();
      first.pop_back();
    }
    while (first.size() > 1 && spare(across) < 0) first.pop_back();
  }

  /// The first cells are all as wide as the widest of them.
  float pitch() const {
    return first.empty() ? 0 : std::ranges::max(first, {}, &Cell::width).width;
  }

  float spare(float across) const {
    return across + cell_gap - pitch() * static_cast<float>(first.size()) -
           (whole ? 0 : ellipsis_width) - (last ? last->width : 0);
  }

  Font font;
  std::vector<Cell> first;
  std::optional<Cell> last;
  bool whole = false;
};

void add_cells(Page& page, const Box& row, const Contents& contents, Font font) {
  const float across = row.size().x;
  Cells cells(contents, font, across);
  if (cells.first.size() < std::min<std::size_t>(3, contents.first.size()))
    cells = Cells(contents, {std::max(smallest_text, font.size - 3)}, across);
  if (cells.first.empty()) return;
  const auto count = static_cast<float>(cells.first.size() + (cells.last ? 1 : 0));
  const float extra = std::min(cells.spare(across) / count, 1.5F * font.size);
  float x = row.min.x;
  const auto add = [&](const Cells::Cell& cell, float pitch) {
    add_cell(page, {{x, row.min.y}, {x + pitch + extra - cell_gap, row.max.y}}, *cell.value,
             cell.text, cells.font, contents.state == Contents::dated);
    x += pitch + extra;
  };
  for (const Cells::Cell& cell : cells.first) add(cell, cells.pitch());
  if (cells.whole) return;
  page.add(placed("…", {x + (ellipsis_width - cell_gap) / 2, row.centre().y}, anchor::centre, {16},
                  page.style().muted));
  x += ellipsis_width;
  if (cells.last) add(*cells.last, cells.last->width);
}

/// The name on the left, and on the right the fullest of the descriptions that leaves it room.
/// Returns which of them that is.
std::string add_header(Page& page, const Box& row, const Buffer& buffer, bool freed, Font font,
                       std::initializer_list<std::string> descriptions) {
  const Style& style = page.style();
  const Font small{std::max(smallest_text, font.size - 4)};
  const std::string name = shortened(name_of(buffer), font, 0.62F * row.size().x);
  const float room = row.size().x - width(name, font) - 10, y = row.centre().y;
  const auto* fitting =
      std::find_if(descriptions.begin(), descriptions.end() - 1,
                   [&](const std::string& text) { return width(text, small) <= room; });
  page.add(placed(name, {row.min.x, y}, anchor::left, font, freed ? style.muted : style.ink));
  page.add(
      placed(shortened(*fitting, small, room), {row.max.x, y}, anchor::right, small, style.muted));
  if (freed)
    page.add(
        Path{{{row.min.x - 2, y + 1}, {row.min.x + width(name, font) + 2, y + 1}}, style.muted, 2});
  return *fitting;
}

std::string dotted(std::initializer_list<std::string_view> items) {
  std::string text;
  for (const std::string_view item : items) {
    if (!item.empty()) text.append(text.empty() ? "" : " · ").append(item);
  }
  return text;
}

}  // namespace

Colour colour_of(Maker maker, const Style& style) {
  const bool dark = style.background.x < 0.5F;
  if (maker == Maker::host) return hex(dark ? 0x1d5c86 : 0xb5dcf5);
  if (maker == Maker::kernel) return hex(dark ? 0x8a5408 : 0xffd27f);
  if (maker == Maker::memset) return hex(dark ? 0x14634c : 0xb0e3d0);
  return mix(style.surface, style.rule, 0.2F);
}

Colour reading_colour(const Style& style) { return style.accent; }

Colour writing_colour(const Style& style) {
  return hex(style.background.x < 0.5F ? 0xf0a92b : 0xc55500);
}

void add_buffer_card(Page& page, const Box& box, const Buffer& buffer, const Contents& contents,
                     std::optional<Colour> outline) {
  const Style& style = page.style();
  const bool known = contents.state == Contents::current || contents.state == Contents::dated;
  if (known) page.add(Rect{.box = box, .colour = style.background, .radius = 8});
  page.add(Rect{.box = box,
                .colour = outline.value_or(mix(style.surface, style.rule, 0.6F)),
                .radius = 8,
                .stroke = outline ? 3 : 1.2F});

  const float height = box.size().y;
  const bool has_footer = height >= 74;
  const float scale = std::clamp(std::min(height / 82, box.size().x / 215), 0.9F, 1.25F);
  const Box inside = box.grown(glm::vec2(-card_margin, has_footer ? -4 : -3));
  const float header = std::min(26 * scale, 0.46F * inside.size().y);
  const float footer = has_footer ? 22 * scale : 3;
  const std::string type = type_of(buffer, contents.element), size = size_of(buffer);
  const std::string_view tag = tag_of(buffer);
  const Box top{inside.min, {inside.max.x, inside.min.y + header}};
  const Font name_font{std::round(18 * scale), Face::bold};
  const bool freed = contents.state == Contents::freed;
  if (has_footer) {
    const std::string rest =
        add_header(page, top, buffer, freed, name_font, {type, size}) == type ? size : type;
    const Font font{std::max(smallest_text, std::round(13.5F * scale))};
    const std::string news = news_of(buffer, contents);
    std::string text = dotted({rest, tag, news});
    if (width(text, font) > inside.size().x) text = dotted({tag.empty() ? rest : tag, news});
    if (width(text, font) > inside.size().x && !news.empty()) text = dotted({tag, news});
    page.add(placed(shortened(text, font, inside.size().x),
                    {inside.min.x, inside.max.y - footer / 2 + 1}, anchor::left, font,
                    style.muted));
  } else {
    add_header(
        page, top, buffer, freed, name_font,
        {dotted({tag, type, size}), dotted({tag, type}), dotted({tag.empty() ? type : tag})});
  }

  const Box row{{inside.min.x, top.max.y + 1}, {inside.max.x, inside.max.y - footer}};
  const Font font{std::max(smallest_text, std::round(16 * scale))};
  if (known) return add_cells(page, row, contents, font);
  page.add(placed(shortened(freed ? "freed" : "not seen yet", font, row.size().x),
                  {row.min.x, row.centre().y}, anchor::left, font, style.muted));
}

}  // namespace dim3viz::story
