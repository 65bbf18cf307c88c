#include "views/parts/annotations.h"

#include <numbers>
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 callout_padding{10, 5};

std::optional<glm::vec2> locate(const Page& page, const Callout& callout) {
  if (const auto* thread = std::get_if<Thread>(&callout.target))
    return page.locate_thread ? page.locate_thread(*thread) : std::nullopt;
  return page.locate_element ? page.locate_element(std::get<Size3>(callout.target)) : std::nullopt;
}

/// The nearest place around `target` that is inside `area` and clear of `taken`.
std::optional<Box> find_room(glm::vec2 target, glm::vec2 size, const Box& area,
                             const std::vector<Box>& taken) {
  for (int ring = 0; ring < 12; ++ring) {
    for (const int eighth : {7, 5, 1, 3, 0, 4, 6, 2}) {
      const float angle = static_cast<float>(eighth) * std::numbers::pi_v<float> / 4;
      const glm::vec2 away(std::cos(angle), std::sin(angle));
      glm::vec2 centre =
          target + away * (34.0F + 36.0F * static_cast<float>(ring)) + round(away) * size / 2.0F;
      centre = max(area.min + size / 2.0F + 2.0F, min(centre, area.max - size / 2.0F - 2.0F));
      const Box box = Box{centre, centre}.grown(size / 2.0F);
      if (area.contains(box) && std::ranges::none_of(taken, [&](const Box& other) {
            return other.overlaps(box.grown(5));
          }))
        return box;
    }
  }
  return std::nullopt;
}

}  // namespace

void add_title_and_caption(Page& page, const Annotations& words) {
  const float most = page.remaining().size().x;
  if (!words.title.empty()) {
    Paragraph title(most);
    title.append(words.title, fitted(words.title, {32, Face::bold}, most, 24), page.style().ink);
    const Box box = page.take_top(title.height());
    title.add_to(page, box.min);
    page.add_words_place({.kind = WordsPlace::Kind::title, .box = box});
    page.subheadings = true;
  }
  if (!words.caption.empty()) {
    Paragraph caption(most);
    caption.append(words.caption, {18}, page.style().ink);
    const Box box = page.take_bottom(caption.height() + 8);
    caption.add_to(page, box.min + glm::vec2(0, 8));
    page.add_words_place({.kind = WordsPlace::Kind::caption, .box = box});
  }
}

void add_callouts(Page& page, const std::vector<Callout>& callouts, const Box& area) {
  const Style& style = page.style();
  std::vector<std::pair<glm::vec2, const Callout*>> shown;
  std::vector<Box> taken;
  for (const Callout& callout : callouts) {
    const auto target = locate(page, callout);
    if (!target || !area.contains(*target) || callout.text.empty()) continue;
    shown.emplace_back(*target, &callout);
    taken.push_back(Box{*target, *target}.grown(12));
  }

  std::vector<std::pair<Box, Paragraph>> cards;
  for (const auto& [target, callout] : shown) {
    Paragraph words(250);
    words.append(callout->text, {17, Face::bold}, style.background);
    const auto box = find_room(
        target, glm::vec2(words.width(), words.height()) + 2.0F * callout_padding, area, taken);
    if (!box) continue;
    taken.push_back(*box);
    cards.emplace_back(*box, words);
    page.add_words_place(
        {WordsPlace::Kind::callout, static_cast<std::size_t>(callout - callouts.data()), *box});
    page.erase_text_under(box->grown(3));
    // A ring, so that the target's own label stays legible.
    constexpr float radius = 15;
    const glm::vec2 from = clamp(target, box->min + 6.0F, box->max - 6.0F);
    for (const auto& [colour, width] : {std::pair{style.background, 5.5F}, {style.ink, 2.5F}}) {
      page.add(Path{{from, target + normalize(from - target) * (radius + 2)}, colour, width});
      page.add(Rect{.box = Box{target, target}.grown(radius),
                    .colour = colour,
                    .radius = radius,
                    .stroke = width});
    }
  }
  page.hidden_callouts += callouts.size() - cards.size();
  for (const auto& [box, words] : cards) {
    page.add(Rect{.box = box, .colour = style.ink, .radius = 7});
    words.add_to(page, box.min + callout_padding);
  }
}

}  // namespace dim3viz
