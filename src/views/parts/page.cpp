#include "views/parts/page.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace dim3viz {
namespace {

/// The length of the longest start that fits, in whole characters, and at least one of them.
std::size_t fitting_bytes(std::string_view text, Font font, float most) {
  std::size_t length = 0;
  for (float used = 0; length < text.size();) {
    std::size_t end = length + 1;
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) ++end;
    used += width(text.substr(length, end - length), font);
    if (used > most && length > 0) break;
    length = end;
  }
  return length;
}

/// Chinese and Japanese characters and their punctuation. Korean has spaces between its words.
bool needs_no_space(char32_t c) {
  return (c >= 0x2e80 && c < 0x3130) || (c >= 0x3190 && c < 0xa000) ||
         (c >= 0xf900 && c < 0xfb00) || (c >= 0xff00 && c < 0xffa0) ||
         (c >= 0x20000 && c < 0x40000);
}

bool may_break_between(char32_t before, char32_t after) {
  constexpr std::u32string_view opening = U"([{‘“〈《「『【〔（［｛";
  constexpr std::u32string_view closing =
      U")]},.:;!?%"
      U"’”…、。々〉》」』】〕〜・ー！％），．：；？］｝ぁぃぅぇぉっゃゅょァィゥェォッャュョ";
  return (needs_no_space(before) || needs_no_space(after)) &&
         opening.find(before) == std::u32string_view::npos &&
         closing.find(after) == std::u32string_view::npos;
}

/// The parts of a word between which a line may end. There is at least one.
std::vector<std::string> unbroken_parts(std::string_view word) {
  const std::u32string characters = decode_utf8(word);
  std::vector<std::string> parts(1);
  for (std::size_t i = 0; i < characters.size(); ++i) {
    if (i > 0 && may_break_between(characters[i - 1], characters[i])) parts.emplace_back();
    parts.back() += encode_utf8({&characters[i], 1});
  }
  return parts;
}

}  // namespace

Text placed(std::string text, glm::vec2 at, glm::vec2 anchor, Font font, Colour colour,
            bool upward) {
  Text result{.text = std::move(text), .font = font, .colour = colour, .upward = upward};
  result.anchor = upward ? 1 - anchor.y : anchor.x;
  const Box box = result.box();
  result.pen = at - mix(box.min, box.max, anchor);
  return result;
}

std::vector<std::string> wrapped(std::string_view text, Font font, float most) {
  std::vector<std::string> lines;
  for (const auto piece : std::views::split(text, ' ')) {
    std::string space = " ";
    for (const std::string& part : unbroken_parts({piece.begin(), piece.end()})) {
      const std::string added = std::exchange(space, "") + part;
      if (!lines.empty() && width(lines.back() + added, font) <= most) {
        lines.back() += added;
        continue;
      }
      // A word longer than a line, such as an address, is broken anywhere.
      for (std::string_view rest = part; !rest.empty(); rest.remove_prefix(lines.back().size()))
        lines.emplace_back(rest.substr(0, fitting_bytes(rest, font, most)));
    }
  }
  return lines;
}

std::string shortened(std::string text, Font font, float most) {
  if (width(text, font) <= most) return text;
  return text.erase(fitting_bytes(text, font, most - width("…", font))) + "…";
}

std::uint64_t round_step(double least) {
  for (std::uint64_t power = 1;; power *= 10) {
    for (const std::uint64_t step : {power, 2 * power, 5 * power}) {
      if (static_cast<double>(step) >= std::min(least, 1e18)) return step;
    }
  }
}

Viewport fixed_viewport(const Box& area) { return {.area = area, .fixed = true}; }

Page::Page(glm::vec2 size, Theme theme)
    : style_(&style_of(theme)),
      figure_{.size = size, .background = style_->background},
      remaining_(Box{{0, 0}, size}.grown(glm::vec2(-24, -14))),
      view_width_(remaining_.size().x) {}

void Page::confine(const Box& area) {
  remaining_ = area;
  view_width_ = area.size().x;
  locate_thread = nullptr;
  locate_element = nullptr;
  locate_in_array = nullptr;
}

void Page::erase_text_under(const Box& box) {
  std::erase_if(figure_.items, [&](const Figure::Item& item) {
    const auto* text = std::get_if<Text>(&item.primitive);
    return text != nullptr && text->box().overlaps(box);
  });
}

Box Page::take_top(float height) {
  const Box strip{remaining_.min, {remaining_.max.x, remaining_.min.y + height}};
  remaining_.min.y = strip.max.y;
  return strip;
}

Box Page::take_bottom(float height) {
  const Box strip{{remaining_.min.x, remaining_.max.y - height}, remaining_.max};
  remaining_.max.y = strip.min.y;
  return strip;
}

Box Page::take_left(float width) {
  const Box strip{remaining_.min, {remaining_.min.x + width, remaining_.max.y}};
  remaining_.min.x = strip.max.x;
  return strip;
}

Box Page::take_right(float width) {
  const Box strip{{remaining_.max.x - width, remaining_.min.y}, remaining_.max};
  remaining_.max.x = strip.min.x;
  return strip;
}

double Page::least(std::string_view measure, double mine) {
  if (agreement == nullptr) return mine;
  double& agreed = agreement->least.try_emplace(std::string(measure), mine).first->second;
  if (mine < agreed) {
    agreed = mine;
    agreement->settled = false;
  }
  return agreed;
}

void Page::line_up() {
  remaining_.min.y = static_cast<float>(most("top", remaining_.min.y));
  remaining_.max.y = static_cast<float>(least("bottom", remaining_.max.y));
}

bool Page::reserve(const Box& box) {
  const Box padded = box.grown(5);
  if (std::ranges::any_of(taken_, [&](const Box& other) { return other.overlaps(padded); }))
    return false;
  taken_.push_back(box);
  return true;
}

bool Page::add_if_clear(Text text, const Box& area) {
  const Box box = text.box();
  if (!area.contains(box) || !reserve(box)) return false;
  add(std::move(text));
  return true;
}

void Page::add_highlight(const Box& box, float width, const Box& clip) {
  add(Rect{.box = box, .colour = style_->background, .radius = 1, .stroke = width + 2}, clip);
  add(Rect{.box = box, .colour = style_->ink, .radius = 1, .stroke = width}, clip);
}

Figure Page::finish(const Viewport& viewport) && {
  figure_.viewport = viewport;
  figure_.hidden_callouts = hidden_callouts;
  return std::move(figure_);
}

}  // namespace dim3viz
