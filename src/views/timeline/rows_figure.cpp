#include "views/timeline/rows_figure.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/parts/legend.h"
#include "views/timeline/arrows.h"
#include "views/timeline/graph_figure.h"
#include "views/timeline/marks.h"
#include "views/timeline/time_axis.h"
#include "views/timeline/wording.h"

namespace dim3viz::timeline {
namespace {

Font row_font(const Page& page) { return {page.narrow() ? smallest_text : 16}; }

std::string path_name(const Page& page) { return page.narrow() ? "Critical" : "Critical path"; }

float names_width(const Page& page, const Sight& sight) {
  constexpr std::size_t most_measured = 80;
  float widest = width(path_name(page), {row_font(page).size, Face::bold});
  for (const Account& account : sight.accounts) {
    const charted::Rows& rows = account.chronicle->rows;
    for (std::size_t i = 0; i < rows.all.size(); ++i) {
      if (i < most_measured || rows.all.size() - i < most_measured)
        widest = std::max(widest, width(row_name(rows, i, page.narrow()), row_font(page)));
    }
  }
  return std::min(widest, 170.0F) + 12;
}

/// Their backgrounds and their names. Of thin rows, only some have room for a name.
void add_row_frames(Page& page, const Panel& panel, float left) {
  const Style& style = page.style();
  const charted::Rows& rows = panel.account->chronicle->rows;
  const Font font = row_font(page);
  const float right = panel.area.min.x - 10;
  float free_from = 0;
  for (const PlacedRow& placed_row : panel.rows) {
    const Box& box = placed_row.box;
    page.add(Rect{.box = box.grown(glm::vec2(0, -std::min(2.0F, box.size().y / 14))),
                  .colour = mix(style.background, style.surface, 0.6F)});
    if (box.centre().y < free_from) continue;
    free_from = box.centre().y + font.size;
    page.add(placed(shortened(row_name(rows, placed_row.row, page.narrow()), font, right - left),
                    {right, box.centre().y}, anchor::right, font, style.ink));
  }
  if (!panel.path.empty()) {
    page.add(placed(path_name(page), {right, panel.path.centre().y}, anchor::right,
                    {font.size, Face::bold}, style.ink));
  }
}

std::string panel_words(const Sight& sight, const Panel& panel) {
  const Chronicle& chronicle = *panel.account->chronicle;
  std::string words =
      sight.pipeline ? pipeline_words(*sight.pipeline) : provenance(*chronicle.activity);
  if (chronicle.has_work()) {
    const std::string time = timed::duration_text(elapsed(chronicle));
    words = sight.pipeline ? fmt::format("{}: {}", time, words)
                           : fmt::format("{}{}the GPU's work spans {}", words,
                                         words.empty() ? "" : ": ", time);
  }
  return panel.left_out.empty() ? words : words + ". " + panel.left_out;
}

/// Where the pipeline would end if nothing overlapped.
void add_serial_mark(Page& page, const Panel& panel, const Pipeline& pipeline) {
  const Chronicle& chronicle = *panel.account->chronicle;
  const float x = panel.x_of(chronicle.span(chronicle.work[0]).start + pipeline.serial_time());
  const float end = panel.x_of(chronicle.end);
  if (x > panel.area.max.x || x < std::max(end, panel.area.min.x) + 30) return;
  const Colour colour = page.style().muted;
  page.add(Path{{{x, panel.area.min.y}, {x, panel.area.max.y}}, colour, 1.5F});
  const Box& host = panel.rows.front().box;
  Text text =
      placed("With no overlap", {x - 7, host.centre().y}, anchor::right, row_font(page), colour);
  if (text.box().min.x > std::max(end, panel.area.min.x) + 8) page.add(std::move(text));
}

/// While the figure plays, what has yet to happen is pale.
void add_playhead(Page& page, const Panel& panel, double time) {
  const Box& area = panel.area;
  const float x = glm::mix(area.min.x, area.max.x, static_cast<float>(time));
  page.add(Rect{.box = {{x, area.min.y - 4}, area.max + glm::vec2(7, 0)},
                .colour = page.style().background,
                .opacity = 0.85F});
  page.add(Path{{{x, area.min.y}, {x, area.max.y}}, page.style().accent, 3});
}

void add_keys(Page& page, Legend& legend, const Keys& keys) {
  const Style& style = page.style();
  const bool brief = page.narrow();
  for (const auto& [sort, name] : {std::pair{Sort::to_device, "copy in"},
                                   {Sort::kernel, "kernel"},
                                   {Sort::to_host, "copy out"},
                                   {Sort::other, brief ? "other" : "memset, other copy"}}) {
    if (keys.sorts.contains(sort)) legend.add_swatch(colour_of(sort, style), name);
  }
  if (keys.waiting) legend.add_swatch(waiting_colour(), "host waits");
  if (keys.ranges) legend.add_swatch(range_colour(style), "operator");
  if (keys.sorts.contains(Sort::host)) legend.add_swatch(colour_of(Sort::host, style), "host");
  if (keys.outlines) legend.add_swatch(style.ink, "critical", true);
  if (keys.hidden_arrows > 0)
    legend.add_note(fmt::format("Zoom in for {}.", counted(keys.hidden_arrows, "arrow")));
  if (keys.arrows || keys.dashed)
    legend.add_note(keys.dashed ? "Dashed arrows are likely waits." : "Arrows lead to what waits.");
  if (keys.events) legend.add_note("Diamonds are events.");
}

}  // namespace

Viewport add_rows(Page& page, const Scene& scene, const std::shared_ptr<const Sight>& sight,
                  const Explanation& explanation, bool lettered, bool clickable) {
  const TimelineSettings& settings = timeline_of(scene);
  Legend legend(page, 34);
  const charted::GraphRun* graph = graph_in_sight(*sight, *explanation.account);
  const float spare =
      page.remaining().size().y - axis_height - comfortable_height(*sight, settings);
  if (constexpr float least = 110; graph != nullptr && spare > least && !page.narrow()) {
    const Box room = page.take_bottom(std::min(spare, 190.0F));
    add_graph(page, room, sight, *explanation.account, *graph, clickable);
  }
  page.line_up();
  Box area = page.remaining();
  const float left = area.min.x;
  area.min.x += static_cast<float>(page.most("names", names_width(page, *sight)));
  area.max -= glm::vec2(6, axis_height);
  const std::vector<Panel> panels = lay_out_panels(page, *sight, settings, area);

  for (const Panel& panel : panels) {
    add_origin(page, {{left, panel.heading.min.y}, panel.heading.max}, panel.account->activity(),
               panel_words(*sight, panel));
    add_row_frames(page, panel, left);
  }
  add_axis(page, *sight, panels, clickable);
  Keys keys;
  for (const Panel& panel : panels) {
    const bool explained =
        lettered && panel.account == explanation.account && explanation.a != none;
    const auto badges =
        explained ? place_badges(panel, explanation.a, explanation.b) : std::vector<Badge>();
    BarOptions options{settings.critical_path, clickable};
    for (const Badge& badge : badges) options.taken.push_back(badge.box.grown(1));
    add_bars(page, sight, panel, options, keys);
    const std::uint32_t selected = panel.account->selected;
    if (const auto box = selected == none ? std::nullopt : panel.box_of(selected))
      add_selection(page, *box, panel.area.grown(5));
    const std::array important{selected, explained ? explanation.b : none,
                               explained ? explanation.call : none};
    if (settings.arrows) add_waits(page, panel, important, keys);
    add_races(page, panel);
    add_badges(page, badges, explanation.is_race ? page.style().error : page.style().ink);
    if (sight->pipeline) add_serial_mark(page, panel, *sight->pipeline);
    if (scene.time < 1) add_playhead(page, panel, scene.time);
  }
  add_keys(page, legend, keys);

  area.max.y = panels.back().area.max.y;
  Viewport viewport = fixed_viewport(area);
  viewport.projection = {.target = {sight->range.from, 0, 0},
                         .centre = area.min,
                         .scale = area.size().x / sight->range.length()};
  return viewport;
}

}  // namespace dim3viz::timeline
