#include "views/timeline/bars.h"

#include <glm/gtc/packing.hpp>
#include <utility>

#include "views/program/narration.h"
#include "views/timeline/marks.h"
#include "views/timeline/wording.h"

namespace dim3viz::timeline {
namespace {

using charted::Lane;
using charted::Row;

/// With more in sight, a lane is a strip of columns, and only its wide spans are bars.
constexpr std::size_t most_bars = 120;
constexpr float column_width = 2, narrowest_among_columns = 20;

class BarPainter {
 public:
  BarPainter(Page& page, std::shared_ptr<const Sight> sight, const Panel& panel,
             const BarOptions& options, Keys& keys)
      : page_(page),
        style_(page.style()),
        sight_(std::move(sight)),
        panel_(panel),
        account_(*panel.account),
        chronicle_(*account_.chronicle),
        options_(options),
        keys_(keys) {}

  /// All the strips come first, since each of them ends a pass of the painter.
  void paint() {
    for_each_lane([&](const Row&, const Lane& lane, const Box& box) {
      if (in_sight(lane).size() > most_bars)
        add_strip(lane, box, [&](std::uint32_t span) { return note_colour(span); });
      add_link(lane, box);
    });
    if (!panel_.path.empty()) add_path();
    for_each_lane(
        [&](const Row& row, const Lane& lane, const Box& box) { add_lane(row, lane, box); });
    for (const PlacedRow& row : panel_.rows)
      add_events(chronicle_.rows.all[row.row].events, row.box);
  }

 private:
  template <class Visit>
  void for_each_lane(const Visit& visit) const {
    for (const PlacedRow& placed : panel_.rows) {
      const Row& row = chronicle_.rows.all[placed.row];
      for (std::size_t i = 0; i < placed.ranges.size(); ++i)
        visit(row, row.ranges[i], placed.ranges[i]);
      for (std::size_t i = 0; i < placed.lanes.size(); ++i)
        visit(row, row.lanes[i], placed.lanes[i]);
    }
  }

  Lane::Places in_sight(const Lane& lane) const {
    return lane.during(panel_.range.from, panel_.range.to);
  }

  Colour note_colour(std::uint32_t index) {
    const Span& span = chronicle_.span(index);
    if (span.kind == Span::range) {
      keys_.ranges = true;
    } else if (span.on_host() && chronicle_.causes[index].span != none) {
      keys_.waiting = true;
    } else {
      keys_.sorts.insert(charted::sort_of(span));
    }
    return colour_of(chronicle_, index, style_);
  }

  /// A column is paler the less of it is filled, but a single short span still shows.
  template <class Colouring>
  void add_strip(const Lane& lane, const Box& box, const Colouring& colour) {
    const auto count = static_cast<unsigned>(std::max(1.0F, box.size().x / column_width));
    Mosaic strip{.box = box, .size = {count, 1}, .cells = std::vector<std::uint32_t>(count)};
    const auto columns = lane.columns(panel_.range.from, panel_.range.to, count);
    for (unsigned i = 0; i < count; ++i) {
      if (columns[i].typical == none) continue;
      const float strength = 0.4F + 0.15F * std::round(4 * columns[i].filled);
      strip.cells[i] =
          glm::packUnorm4x8({mix(style_.background, colour(columns[i].typical), strength), 1});
    }
    page_.add(std::move(strip), panel_.area);
  }

  void add_path() {
    const Lane& lane = chronicle_.path.lane;
    const auto colour = [&](std::uint32_t sort) {
      return colour_of(static_cast<Sort>(sort), style_);
    };
    const auto [first, end] = in_sight(lane);
    if (end - first > most_bars) return add_strip(lane, panel_.path, colour);
    for (std::size_t i = first; i < end; ++i) {
      page_.add(Rect{.box = bar_in(panel_, panel_.path, {lane.start(i), lane.end(i)}),
                     .colour = colour(lane.item(i))},
                panel_.area);
    }
  }

  void add_link(const Lane& lane, const Box& box) {
    page_.add_link({box, [sight = sight_, account = &account_, lane = &lane, box,
                          range = panel_.range, clickable = options_.clickable](glm::vec2 point) {
                      const double unit = range.length() / box.size().x;
                      const auto span =
                          lane->nearest(range.from + unit * (point.x - box.min.x), 4 * unit);
                      return span == none
                                 ? std::nullopt
                                 : std::optional(target_for(*sight, *account, span, clickable));
                    }});
  }

  void add_lane(const Row& row, const Lane& lane, const Box& box) {
    const auto [first, end] = in_sight(lane);
    if (end - first <= most_bars) {
      // Between bars, names would get in the way of events and their arrows.
      const bool has_room =
          row.is_stream() && !sight_->pipeline && in_sight(row.events).size() == 0;
      for (std::size_t i = first; i < end; ++i) {
        const float next = i + 1 < end ? panel_.x_of(lane.start(i + 1)) : box.max.x;
        add_bar(lane.item(i), box, has_room ? next : 0);
      }
      return;
    }
    // A span that is wide enough lies under one of these points.
    const auto count = static_cast<int>(box.size().x / narrowest_among_columns);
    std::uint32_t last = none;
    for (int i = 0; i <= count; ++i) {
      const auto span = lane.nearest(
          panel_.time_at(box.min.x + narrowest_among_columns * static_cast<float>(i)), 0);
      if (span == none || std::exchange(last, span) == span) continue;
      if (bar_in(panel_, box, chronicle_.span(span)).size().x >= narrowest_among_columns)
        add_bar(span, box, 0);
    }
  }

  /// A bar that is too short for its name may have it behind it, up to `free_until`.
  void add_bar(std::uint32_t span, const Box& lane, float free_until) {
    const Box bar = bar_in(panel_, lane, chronicle_.span(span)).within(lane.grown(glm::vec2(8, 0)));
    const Colour colour = note_colour(span);
    const float radius = bar.size().x > 8 ? 3 : 0;
    page_.add(Rect{.box = bar, .colour = colour, .radius = radius}, panel_.area);
    if (options_.critical_path && chronicle_.path.has[span] && bar.size().x > 8 &&
        bar.size().y > 10) {
      page_.add(Rect{.box = bar.grown(-1), .colour = style_.ink, .radius = 2, .stroke = 2},
                panel_.area);
      keys_.outlines = true;
    }
    if (lane.size().y < 15) return;
    const Box inside = bar.within(lane);
    if (add_name(span, inside.grown(glm::vec2(-3, 0)), ink_on(colour), anchor::centre)) return;
    const Box behind{{inside.max.x + 5, lane.min.y},
                     {std::min(free_until, lane.max.x) - 8, lane.max.y}};
    if (behind.size().x > 70) add_name(span, behind, style_.muted, anchor::left);
  }

  /// The name if it fits, or else its number, as in "kernel 3", or else what tells it apart.
  static std::string fitting(std::string name, Font font, float most) {
    if (width(name, font) <= most) return name;
    if (const std::size_t space = name.find_last_not_of("0123456789");
        space != name.npos && space + 1 < name.size() && name[space] == ' ' && name.size() < 12)
      return width(name.erase(0, space + 1), font) <= most ? name : "";
    for (const std::string_view common :
         {"autograd::engine::evaluate_function: ", "aten::", "cuda"}) {
      if (name.starts_with(common)) name.erase(0, common.size());
    }
    return most < 44 && width(name, font) > most ? "" : shortened(std::move(name), font, most);
  }

  std::string second_line(std::uint32_t index) const {
    const Span& span = chronicle_.span(index);
    if (span.on_host()) return "";
    if (std::string name = operator_name(account_, index); !name.empty()) return name;
    if (span.pageable && sight_->pipeline) return "pageable";
    return sight_->pipeline ? "" : timed::duration_text(span.duration());
  }

  bool add_name(std::uint32_t span, Box room, Colour ink, glm::vec2 anchor) {
    for (const Box& taken : options_.taken) {
      if (taken.overlaps(room) && taken.contains(glm::vec2(taken.centre().x, room.centre().y)))
        room.min.x = taken.max.x + 1;
    }
    const float most = room.size().x;
    if (most < 8) return false;
    const Font font{room.size().y > 40 ? 16 : smallest_text + (room.size().y > 24 ? 1.0F : 0.0F)};
    const bool two_lines = room.size().y > 36 && most > 50;
    std::string name = story::printable(chronicle_.label(span));
    // With room for only one of them, the operator says more than the kernel's name.
    if (!two_lines && !chronicle_.span(span).on_host()) {
      if (const std::string behind = operator_name(account_, span); !behind.empty())
        name = most > 260 ? behind + ": " + name : behind;
    }
    name = fitting(std::move(name), font, most);
    if (name.empty()) return false;
    const std::string second = two_lines ? fitting(second_line(span), {smallest_text}, most) : "";
    const glm::vec2 at = mix(room.min, room.max, anchor), shift(0, second.empty() ? 0 : 9);
    add_text(placed(name, at - shift, anchor, font, ink));
    if (!second.empty()) add_text(placed(second, at + shift, anchor, {smallest_text}, ink));
    return true;
  }

  void add_text(Text text) {
    const Box box = text.box();
    if (std::ranges::none_of(options_.taken, [&](const Box& taken) { return taken.overlaps(box); }))
      page_.add(std::move(text));
  }

  /// Of those that would touch each other, only one is drawn.
  void add_events(const Lane& events, const Box& row) {
    if (events.size() == 0) return;
    const auto count = static_cast<unsigned>(std::max(1.0F, row.size().x / 14));
    for (const Lane::Column& column : events.columns(panel_.range.from, panel_.range.to, count)) {
      if (column.typical == none) continue;
      const Box box = event_in(row, panel_.x_of(chronicle_.span(column.typical).start));
      const float x = box.centre().x, y = box.centre().y, r = box.size().x / 3;
      page_.add(Path{
          {{x, y - r}, {x + r, y}, {x, y + r}, {x - r, y}, {x, y - r}, {x, y + r}}, style_.ink, r});
      keys_.events = true;
    }
    add_link(events, {{row.min.x, event_in(row, 0).min.y}, row.max});
  }

  Page& page_;
  const Style& style_;
  std::shared_ptr<const Sight> sight_;
  const Panel& panel_;
  const Account& account_;
  const Chronicle& chronicle_;
  const BarOptions& options_;
  Keys& keys_;
};

}  // namespace

void add_bars(Page& page, const std::shared_ptr<const Sight>& sight, const Panel& panel,
              const BarOptions& options, Keys& keys) {
  BarPainter(page, sight, panel, options, keys).paint();
}

}  // namespace dim3viz::timeline
