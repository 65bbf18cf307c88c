#include "views/timeline/marks.h"

#include <fmt/format.h>

#include "views/parts/paragraph.h"
#include "views/timeline/wording.h"

namespace dim3viz::timeline {

Colour colour_of(Sort sort, const Style& style) {
  // By `Sort`, from `categories`. The program view has the same colour for kernels.
  constexpr unsigned places[] = {0, 0, 1, 2, 6};
  return sort == Sort::host ? style.rule : categories().stops.at(places[static_cast<int>(sort)]);
}

Colour waiting_colour() { return categories().stops[3]; }

Colour range_colour(const Style& style) { return mix(style.background, hex(0x7d6bd1), 0.42F); }

Colour colour_of(const Chronicle& chronicle, std::uint32_t index, const Style& style) {
  const Span& span = chronicle.span(index);
  if (span.kind == Span::range) return range_colour(style);
  if (span.kind == Span::call && chronicle.causes[index].span != none) return waiting_colour();
  return colour_of(charted::sort_of(span), style);
}

void add_arrow(Page& page, const std::vector<glm::vec2>& points, Colour colour, bool dashed,
               const Box& clip) {
  constexpr float line = 2, dash = 5, period = 10, head = 8;
  const glm::vec2 tip = points.back(), run = tip - points[points.size() - 2];
  if (length(run) == 0) return;
  const glm::vec2 back = -head * normalize(run), side = 0.55F * glm::vec2(back.y, -back.x);
  const std::vector<glm::vec2> chevron{tip + back + side, tip, tip + back - side};
  for (const auto* part : {&points, &chevron})
    page.add(Path{*part, page.style().background, line + 2}, clip);
  page.add(Path{chevron, colour, line}, clip);
  if (!dashed) return page.add(Path{points, colour, line}, clip);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const glm::vec2 from = points[i - 1], along = points[i] - from;
    const float count = std::max(1.0F, std::round(length(along) / period));
    for (int piece = 0; piece < static_cast<int>(count); ++piece) {
      const glm::vec2 start = from + along * (static_cast<float>(piece) / count);
      if (clip.grown(period).contains(start))
        page.add(Path{{start, start + along * (dash / period / count)}, colour, line}, clip);
    }
  }
}

void add_origin(Page& page, const Box& strip, const Activity& activity, const std::string& words) {
  const Style& style = page.style();
  const std::string name = activity.measured() ? "Measured" : "Modelled";
  const Font bold{16, Face::bold};
  const float y = strip.min.y + 15;
  const Box pill{{strip.min.x, y - 12}, {strip.min.x + width(name, bold) + 22, y + 12}};
  page.add(Rect{.box = pill.grown(-1),
                .colour = style.ink,
                .radius = 11,
                .stroke = activity.measured() ? 0 : 1.5F});
  page.add(placed(name, pill.centre(), anchor::centre, bold,
                  activity.measured() ? style.background : style.ink));
  const float most = strip.max.x - pill.max.x - 8;
  const Font font = fitted(words, {17}, most);
  page.add(
      placed(shortened(words, font, most), {pill.max.x + 8, y}, anchor::left, font, style.ink));
}

void add_selection(Page& page, const Box& box, const Box& clip) {
  page.add(Rect{.box = box.grown(2), .colour = page.style().background, .radius = 4, .stroke = 6},
           clip);
  page.add(Rect{.box = box.grown(2), .colour = page.style().accent, .radius = 4, .stroke = 3.5F},
           clip);
}

Link::Target target_for(const Sight& sight, const Account& account, std::uint32_t index,
                        bool clickable) {
  const Span& span = account.span(index);
  Link::Target target{
      .hint = span_headline(account, index),
      .place = glm::dvec3(span.start + account.offset, span.end + account.offset, 0)};
  if (const std::string details = span_details(account, index); !details.empty())
    target.hint += "\n" + details;
  target.hint += fmt::format("\nIt starts at {:.1f} µs.", span.start + account.offset);
  if (!clickable) return target;
  target.changes = {{"span", sight.name_of(account, index)}};
  if (span.shape != none) target.hint += "\nClick to select it, and to open it in another view.";
  return target;
}

}  // namespace dim3viz::timeline
