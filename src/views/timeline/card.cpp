#include "views/timeline/card.h"

#include <fmt/format.h>

#include "base/text.h"
#include "views/parts/paragraph.h"
#include "views/timeline/wording.h"

namespace dim3viz::timeline {
namespace {

constexpr glm::vec2 card_padding{14, 7};
constexpr float button_width = 150;

/// The selection's, or with no selection the first that is in sight.
const timed::Race* race_to_explain(const Account& account, const TimeRange& range) {
  constexpr std::size_t most_looked_at = 1000;
  const std::span races(account.activity().races);
  for (const timed::Race& race : races.first(std::min(races.size(), most_looked_at))) {
    const Span &first = account.span(race.first), &second = account.span(race.second);
    const bool in_sight = std::min(first.start, second.start) <= range.to &&
                          std::max(first.end, second.end) >= range.from;
    if (account.selected == none
            ? in_sight
            : account.selected == race.first || account.selected == race.second)
      return &race;
  }
  return nullptr;
}

Paragraph card_words(const Page& page, const Explanation& explanation, float most, float size,
                     bool with_details) {
  const Style& style = page.style();
  Paragraph words(most);
  if (!explanation.headline.empty())
    words.append(explanation.headline, {size, Face::bold}, style.ink);
  if (with_details && !explanation.details.empty())
    words.append(explanation.details, {size}, style.muted);
  if (!explanation.sentence.empty())
    words.append(explanation.sentence, {size}, explanation.is_race ? style.error : style.ink);
  return words;
}

struct Button {
  std::string view;
  FieldValues changes;
};

std::vector<Button> buttons_for(const Sight& sight, const Account& account) {
  std::vector<Button> buttons;
  if (account.selected == none) return buttons;
  for (const char* view : {"layout", "schedule", "kernel"}) {
    if (FieldValues changes = opening(sight, account, account.selected, view); !changes.empty())
      buttons.push_back({view, std::move(changes)});
  }
  return buttons;
}

void add_buttons(Page& page, const Box& card, const std::vector<Button>& buttons) {
  const Colour colour = page.style().accent;
  const float pitch = std::min(34.0F, (card.size().y - 8) / static_cast<float>(buttons.size()));
  float y = card.centre().y - pitch * static_cast<float>(buttons.size()) / 2;
  for (const auto& [view, changes] : buttons) {
    const Box box{{card.max.x - button_width - 8, y + 2}, {card.max.x - 8, y + pitch - 2}};
    y += pitch;
    page.add(Rect{.box = box, .colour = colour, .radius = 6});
    page.add(
        placed("Open in " + view, box.centre(), anchor::centre, {15, Face::bold}, ink_on(colour)));
    Link::Target target{fmt::format("Click to open this launch in the {} view.", view), changes};
    page.add_link({box, [target = std::move(target)](glm::vec2) { return target; }});
  }
}

}  // namespace

Explanation explain(const Sight& sight, const std::string& wanted) {
  const Account& account = sight.foremost();
  const Chronicle& chronicle = *account.chronicle;
  Explanation result{&account};
  const bool selects = account.selected != none;
  if (selects) {
    result.headline = span_headline(account, account.selected);
    result.details = span_details(account, account.selected);
  } else if (!wanted.empty()) {
    result.headline =
        fmt::format("Nothing is selected, since nothing here is called {}.", excerpt(wanted));
  }
  const TimeRange range{sight.range.from - account.offset, sight.range.to - account.offset};
  if (const timed::Race* race = race_to_explain(account, range)) {
    result.sentence = race_sentence(account, *race);
    result.a = race->first;
    result.b = race->second;
    result.is_race = true;
  } else if (const auto* hindrance =
                 selects ? chronicle.hindrances.of(account.selected)
                         : chronicle.hindrances.most_telling(range.from, range.to)) {
    result.sentence = hindrance_sentence(account, *hindrance);
    result.a = hindrance->earlier;
    result.b = hindrance->later;
    result.call = hindrance->call;
  } else if (!selects && chronicle.has_work()) {
    result.sentence = "Nothing that starts in this time had to wait for other work.";
  }
  return result;
}

void add_card(Page& page, const Sight& sight, const Explanation& explanation, bool steady,
              bool clickable) {
  const std::vector<Button> buttons = clickable && !page.narrow()
                                          ? buttons_for(sight, *explanation.account)
                                          : std::vector<Button>();
  const float most =
      page.remaining().size().x - 2 * card_padding.x - (buttons.empty() ? 0 : button_width + 4);
  const float room = (page.narrow() ? 5.0F : 4.0F) * Font{smallest_text + 1}.line_height();
  float size = page.narrow() || !steady ? 16 : 20;
  while (size > smallest_text && card_words(page, explanation, most, size, true).height() > room)
    --size;
  Paragraph words = card_words(page, explanation, most, size, true);
  // The read-out under the mouse has the details too.
  if (words.height() > room + 15) words = card_words(page, explanation, most, size, false);
  const float least = steady ? room : 22.0F * static_cast<float>(buttons.size());
  const auto height = static_cast<float>(page.most("card", std::max(words.height(), least)));
  const Box card = page.set_aside(page.take_bottom(height + 2 * card_padding.y));
  page.add(Rect{.box = card,
                .colour = explanation.is_race ? page.style().error_surface : page.style().surface,
                .radius = 8});
  words.add_to(page, {card.min.x + card_padding.x, card.centre().y - words.height() / 2});
  if (!buttons.empty()) add_buttons(page, card, buttons);
}

}  // namespace dim3viz::timeline
