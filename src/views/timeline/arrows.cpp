#include "views/timeline/arrows.h"

#include "views/timeline/marks.h"

namespace dim3viz::timeline {
namespace {

/// One for each 40 units of width is as many as can be followed by eye.
std::size_t most_arrows(const Panel& panel) {
  return static_cast<std::size_t>(std::max(0.0F, panel.area.size().x / 40));
}

/// The edges of two boxes that face each other, as their y.
std::pair<float, float> facing(const Box& from, const Box& to) {
  if (from.max.y <= to.min.y) return {from.max.y, to.min.y};
  if (to.max.y <= from.min.y) return {from.min.y, to.max.y};
  return {from.centre().y, to.centre().y};
}

void add_wait(Page& page, const Panel& panel, const charted::Arrow& arrow, Keys& keys) {
  const auto from = panel.box_of(arrow.earlier), to = panel.box_of(arrow.later);
  if (!from || !to) return;
  const charted::Cause& cause = panel.account->chronicle->causes[arrow.later];
  const bool likely = cause.span == arrow.earlier && cause.likely;
  const auto [y0, y1] = facing(*from, *to);
  // It reaches into both bars, so that it has a length even between neighbours.
  const auto inwards = [](float y, const Box& box) {
    return y + std::clamp(box.centre().y - y, -12.0F, 12.0F);
  };
  const glm::vec2 tail(panel.x_of(panel.account->span(arrow.earlier).end), inwards(y0, *from));
  const glm::vec2 head(panel.x_of(arrow.time), inwards(y1, *to));
  if (distance(tail, head) < 10) return;
  add_arrow(page, {tail, head}, page.style().ink, likely, panel.area.grown(glm::vec2(6, 0)));
  (likely ? keys.dashed : keys.arrows) = true;
}

/// A thin line from a call to the work that it submits.
void add_submission(Page& page, const Panel& panel, std::uint32_t work) {
  const Account& account = *panel.account;
  const std::uint32_t call = charted::submitter(account.activity(), account.span(work));
  const auto from = call == none ? std::nullopt : panel.box_of(call), to = panel.box_of(work);
  if (!from || !to) return;
  page.add(Path{{{from->min.x + 1, from->max.y}, to->min}, page.style().accent, 1.5F}, panel.area);
}

/// Where the two overlap in time, or else their nearest parts.
std::pair<glm::vec2, glm::vec2> ends_between(const Box& a, const Box& b) {
  const float middle = (std::max(a.min.x, b.min.x) + std::min(a.max.x, b.max.x)) / 2;
  const auto x_in = [&](const Box& box) {
    const float margin = std::min(12.0F, box.size().x / 2);
    return std::max(box.min.x + margin, std::min(middle, box.max.x - margin));
  };
  const auto [y0, y1] = facing(a, b);
  return {{x_in(a), glm::mix(y0, a.centre().y, 0.9F)}, {x_in(b), glm::mix(y1, b.centre().y, 0.9F)}};
}

void add_race(Page& page, const Box& a, const Box& b, const Box& clip) {
  const Style& style = page.style();
  for (const Box& box : {a, b})
    page.add(Rect{.box = box, .colour = style.error, .radius = 3, .stroke = 4}, clip);
  const auto [from, to] = ends_between(a, b);
  const float reach = distance(from, to);
  if (reach == 0) return;
  const glm::vec2 along = (to - from) / reach, side(along.y, -along.x);
  const int bends = std::clamp(static_cast<int>(reach / 7), 4, 200);
  std::vector<glm::vec2> points{from};
  for (int i = 1; i < bends; ++i) {
    points.push_back(mix(from, to, static_cast<float>(i) / static_cast<float>(bends)) +
                     side * (i % 2 == 0 ? 7.0F : -7.0F));
  }
  points.push_back(to);
  page.add(Path{points, style.background, 7}, clip);
  page.add(Path{points, style.error, 3.5F}, clip);
  for (const glm::vec2 end : {from, to})
    page.add(Rect{.box = Box{end, end}.grown(5), .colour = style.error, .radius = 5}, clip);
}

}  // namespace

void add_waits(Page& page, const Panel& panel, std::span<const std::uint32_t> important,
               Keys& keys) {
  const Account& account = *panel.account;
  const Chronicle& chronicle = *account.chronicle;
  if (account.selected != none && charted::is_work(account.span(account.selected)))
    add_submission(page, panel, account.selected);
  const auto arrows = chronicle.arrows_during(panel.range.from, panel.range.to);
  if (arrows.size() <= most_arrows(panel)) {
    for (const charted::Arrow& arrow : arrows) add_wait(page, panel, arrow, keys);
    return;
  }
  keys.hidden_arrows += arrows.size();
  for (const std::uint32_t index : important) {
    if (index == none) continue;
    const Span& span = account.span(index);
    const double time = span.on_host() ? span.end : span.start;
    const auto own = chronicle.arrows_during(time, time);
    for (const charted::Arrow& arrow : own.first(std::min(own.size(), most_arrows(panel)))) {
      if (arrow.later == index) add_wait(page, panel, arrow, keys);
    }
  }
}

void add_races(Page& page, const Panel& panel) {
  constexpr std::size_t most_looked_at = 1000, most_drawn = 8;
  const std::span races(panel.account->activity().races);
  const Box clip = panel.area.grown(4);
  std::size_t drawn = 0;
  for (const timed::Race& race : races.first(std::min(races.size(), most_looked_at))) {
    const auto a = panel.box_of(race.first), b = panel.box_of(race.second);
    if (!a || !b || !a->with(*b).overlaps(clip)) continue;
    add_race(page, *a, *b, clip);
    if (++drawn == most_drawn) return;
  }
}

std::vector<Badge> place_badges(const Panel& panel, std::uint32_t a, std::uint32_t b) {
  constexpr float radius = 11;
  std::vector<Badge> badges;
  for (const auto& [letter, span] : {std::pair{"A", a}, {"B", b}}) {
    const auto whole = panel.box_of(span);
    if (!whole || !whole->overlaps(panel.area)) continue;
    const Box bar = whole->within(panel.area);
    glm::vec2 centre(bar.min.x + std::min(radius + 4, bar.size().x / 2), bar.centre().y);
    // It must not hide all of a small bar.
    if (all(lessThan(bar.size(), glm::vec2(2 * radius + 8)))) centre.y = bar.min.y - radius / 2;
    centre.x = std::max(centre.x, panel.area.min.x + radius);
    if (!badges.empty() && badges[0].box.grown(radius + 1).contains(centre))
      centre.x = badges[0].box.centre().x + 2 * radius + 2;
    badges.push_back({letter, Box{centre, centre}.grown(radius)});
  }
  return badges;
}

void add_badges(Page& page, const std::vector<Badge>& badges, Colour colour) {
  for (const auto& [letter, box] : badges) {
    page.add(Rect{.box = box.grown(1.5F), .colour = page.style().background, .radius = 20});
    page.add(Rect{.box = box, .colour = colour, .radius = 20});
    page.add(placed(letter, box.centre(), anchor::centre, {16, Face::bold}, ink_on(colour)));
  }
}

}  // namespace dim3viz::timeline
