#include "views/parts/callouts.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "views/parts/free_space.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 callout_padding{10, 5};
constexpr Font callout_font{17, Face::bold};
constexpr float ring_radius = 15, card_gap = 5, usual_card_width = 250;

struct Card {
  std::size_t callout = 0;
  glm::vec2 target{0};
  Box box;  ///< Empty until it has a place.
  Paragraph words{0};

  glm::vec2 size() const {
    return glm::vec2(words.width(), words.height()) + 2.0F * callout_padding;
  }
  /// Where its leader starts.
  glm::vec2 foot() const { return clamp(target, box.min + 6.0F, box.max - 6.0F); }
};

std::optional<glm::vec2> locate(const Page& page, const Callout& callout) {
  if (const auto* thread = std::get_if<Thread>(&callout.target))
    return page.locate_thread ? page.locate_thread(*thread) : std::nullopt;
  const Size3 element = std::get<Size3>(callout.target);
  if (!callout.array.empty() && page.locate_in_array)
    return page.locate_in_array(callout.array, element);
  return page.locate_element ? page.locate_element(element) : std::nullopt;
}

/// The text wrapped to different widths, with the best first.
std::vector<Paragraph> shapes_of(const std::string& text, Colour colour) {
  float longest_word = 0;
  for (const auto word : std::views::split(text, ' ')) {
    // One that is longer is broken in any case.
    if (const float length = width({word.begin(), word.end()}, callout_font);
        length <= usual_card_width)
      longest_word = std::max(longest_word, length);
  }
  std::vector<Paragraph> shapes;
  for (const float most : {usual_card_width, 170.0F, 400.0F, 110.0F}) {
    Paragraph shape(std::max(most, longest_word));
    shape.append(text, callout_font, colour);
    if (std::ranges::count(shapes, shape.height(), &Paragraph::height) == 0)
      shapes.push_back(std::move(shape));
  }
  return shapes;
}

bool lines_cross(glm::vec2 a, glm::vec2 b, glm::vec2 c, glm::vec2 d) {
  const auto side = [](glm::vec2 from, glm::vec2 to, glm::vec2 point) {
    return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
  };
  return side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b);
}

bool leader_crosses(const Card& card, const Box& box) {
  return lines_cross(card.foot(), card.target, box.min, box.max) ||
         lines_cross(card.foot(), card.target, {box.min.x, box.max.y}, {box.max.x, box.min.y});
}

/// How bad a place is, in units of a leader's length. It stops counting once it passes `limit`.
float cost_of(const Card& card, const std::vector<Card>& all, const FreeSpace& space, float limit) {
  constexpr float ruled_out = std::numeric_limits<float>::infinity();
  const Box padded = card.box.grown(card_gap);
  const glm::vec2 leader = abs(card.foot() - card.target);
  float cost = length(leader) + 0.1F * distance(card.box.centre(), card.target) +
               2000 * static_cast<float>(space.covered(padded));
  if (cost >= limit) return cost;
  for (const Card& other : all) {
    if (padded.grown(ring_radius + 6).contains(other.target)) return ruled_out;
    if (other.callout == card.callout) continue;
    if (leader_crosses(card, Box{other.target, other.target}.grown(ring_radius))) cost += 150;
    if (other.box.empty()) continue;
    if (padded.overlaps(other.box)) return ruled_out;
    if (leader_crosses(card, other.box) || leader_crosses(other, padded)) cost += 600;
    if (lines_cross(card.foot(), card.target, other.foot(), other.target)) cost += 200;
  }
  return cost >= limit ? cost : cost + 10 * space.through_words(card.foot(), card.target);
}

/// The card in its best shape and place. Its box stays empty if it has none.
Card placed_card(Card card, const std::vector<Paragraph>& shapes, const std::vector<Card>& all,
                 const FreeSpace& space) {
  constexpr float step = 6, next_shape = 50;
  Card best = card;
  float least = std::numeric_limits<float>::infinity(), handicap = 0;
  for (const Paragraph& shape : shapes) {
    card.words = shape;
    const glm::vec2 size = card.size();
    const glm::ivec2 last = floor((space.area().size() - size) / step);
    for (int y = 0; y <= last.y; ++y) {
      for (int x = 0; x <= last.x; ++x) {
        card.box = Box{{0, 0}, size}.moved(space.area().min + glm::vec2(x, y) * step);
        if (const float cost = handicap + cost_of(card, all, space, least - handicap);
            cost < least) {
          least = cost;
          best = card;
        }
      }
    }
    handicap += next_shape;
  }
  return best;
}

/// The height of a strip across the view that would hold these cards, loosely packed.
float room_for(const std::vector<glm::vec2>& sizes, float across) {
  float above = 0;
  glm::vec2 row{0};
  for (const glm::vec2 size : sizes) {
    if (row.x > 0 && row.x + size.x > 0.7F * across) above += std::exchange(row, {}).y;
    row = {row.x + size.x, std::max(row.y, size.y + 2 * card_gap + 4)};
  }
  return above + row.y + 12;
}

void add_leader(Page& page, const Card& card, bool labelled) {
  // A ring, so that the target's own label stays legible. With no label, the ring may hold several
  // small cells, and the leader goes on to the right one.
  const glm::vec2 end =
      card.target + normalize(card.foot() - card.target) * (labelled ? ring_radius + 2 : 7);
  for (const auto& [colour, width] :
       {std::pair{page.style().background, 5.5F}, {page.style().ink, 2.5F}}) {
    page.add(Path{{card.foot(), end}, colour, width});
    page.add(Rect{.box = Box{card.target, card.target}.grown(ring_radius),
                  .colour = colour,
                  .radius = ring_radius,
                  .stroke = width});
  }
}

}  // namespace

void add_callouts(Page& page, const std::vector<Callout>& callouts, const Box& picture,
                  const Box& area) {
  std::vector<Card> cards;
  for (std::size_t i = 0; i < callouts.size(); ++i) {
    const auto target = locate(page, callouts[i]);
    if (target && picture.contains(*target) && !callouts[i].text.empty())
      cards.push_back({.callout = i, .target = *target});
  }

  const FreeSpace space(page.figure(), area);
  std::vector<glm::vec2> crowded;
  for (Card& card : cards) {
    const auto shapes = shapes_of(callouts[card.callout].text, page.style().background);
    card = placed_card(card, shapes, cards, space);
    if (card.box.empty() || space.covered(card.box.grown(card_gap)) > 0)
      crowded.push_back(Card{.words = shapes.front()}.size());
  }
  if (!crowded.empty()) {
    page.callout_room_wanted =
        std::max(page.callout_room_wanted,
                 std::min(room_for(crowded, area.size().x), 0.4F * picture.size().y));
  }

  std::erase_if(cards, [](const Card& card) { return card.box.empty(); });
  page.hidden_callouts += callouts.size() - cards.size();
  for (const Card& card : cards) {
    page.erase_text_under(card.box.grown(3));
    add_leader(page, card, space.through_words(card.target, card.target) > 0);
  }
  for (const Card& card : cards) {
    page.add(Rect{.box = card.box, .colour = page.style().ink, .radius = 7});
    card.words.add_to(page, card.box.min + callout_padding);
    page.add_words_place({WordsPlace::Kind::callout, card.callout, card.box});
  }
}

}  // namespace dim3viz
