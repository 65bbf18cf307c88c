#include "views/latency/warp_chart.h"

#include <fmt/format.h>

#include <glm/gtc/packing.hpp>
#include <numeric>

#include "base/numbers.h"
#include "sim/program.h"

namespace dim3viz {
namespace {

float warp_label_room(const Page& page) { return page.narrow() ? 68 : 104; }

const SmHistory::Run* run_at(const std::vector<SmHistory::Run>& runs, unsigned cycle) {
  const auto found = std::ranges::upper_bound(runs, cycle, {}, &SmHistory::Run::end);
  return found == runs.end() ? nullptr : &*found;
}

std::string hint_for(const SmCase& sm, unsigned warp, const SmHistory::Run& run) {
  std::string hint = fmt::format("Warp {} is {}", warp, words_of(run.state));
  if (sm.code != nullptr && run.line != 0) hint += " (" + sm.code->place(run.line) + ")";
  return hint;
}

class WarpChart {
 public:
  WarpChart(Page& page, const SmCase& sm, const SmHistory& history, CycleWindow window,
            const Box& area)
      : page_(page), sm_(sm), history_(history), window_(window), area_(area) {
    const auto groups = static_cast<float>(sm.setup.schedulers);
    plot_ = {{area.min.x + warp_label_room(page), area.min.y}, area.max - glm::vec2(0, 24)};
    group_height_ = (plot_.size().y + group_gap) / groups;
    strip_ = std::clamp(group_height_ / 5, 8.0F, 18.0F);
    // Two figures side by side have rows of one height, so that more warps take more room.
    const auto rows =
        static_cast<float>(page.most("warp rows", ceil_div(sm.warps(), sm.setup.schedulers)));
    pitch_ = std::clamp((group_height_ - group_gap - strip_ - 3) / rows, 0.1F, 36.0F);
  }

  void add() {
    for (unsigned scheduler = 0; scheduler < sm_.setup.schedulers; ++scheduler)
      add_group(scheduler);
    add_axis();
    page_.locate_thread = [chart = *this, warps = sm_.warps(), schedulers = sm_.setup.schedulers](
                              const Thread& thread) -> std::optional<glm::vec2> {
      const unsigned warp = thread.thread.x / warp_size;
      if (warp >= warps) return std::nullopt;
      return chart.row(warp % schedulers, warp / schedulers).centre();
    };
  }

 private:
  static constexpr float group_gap = 10;

  float top_of(unsigned scheduler) const {
    return plot_.min.y + group_height_ * static_cast<float>(scheduler);
  }

  Box row(unsigned scheduler, unsigned place) const {
    const float top = top_of(scheduler) + strip_ + 3 + pitch_ * static_cast<float>(place);
    return {{plot_.min.x, top}, {plot_.max.x, top + pitch_}};
  }

  std::uint32_t cell_of(WarpState state) const {
    return glm::packUnorm4x8({colour_of(state, page_.style()), 1});
  }

  void add_group(unsigned scheduler) {
    const Style& style = page_.style();
    const Box strip{{plot_.min.x, top_of(scheduler)}, {plot_.max.x, top_of(scheduler) + strip_}};
    Mosaic slots{.box = strip, .size = {window_.count, 1}}, rows;
    slots.cells.assign(window_.count, glm::packUnorm4x8({idle_slot_colour, 1}));
    page_.add_if_clear(
        placed(fmt::format("{} {}", page_.narrow() ? "Sched." : "Scheduler", scheduler),
               {plot_.min.x - 8, strip.centre().y}, anchor::right,
               {page_.narrow() ? smallest_text : 16, Face::bold}, style.ink),
        area_.grown(8));
    unsigned count = 0;
    for (unsigned warp = scheduler; warp < sm_.warps(); warp += sm_.setup.schedulers, ++count) {
      const std::vector<SmHistory::Run>& runs = history_.warps[warp];
      const SmHistory::Run* run = run_at(runs, window_.first);
      for (unsigned i = 0; i < window_.count; ++i) {
        if (window_.first + i >= run->end) ++run;
        rows.cells.push_back(cell_of(run->state));
        if (run->state == WarpState::issuing) slots.cells[i] = rows.cells.back();
      }
      add_row_link(warp, row(scheduler, count));
      if (pitch_ >= 16) {
        page_.add(placed(fmt::format("warp {}", warp),
                         {plot_.min.x - 8, row(scheduler, count).centre().y}, anchor::right,
                         {smallest_text}, style.muted));
      }
    }
    page_.add(std::move(slots));
    if (count == 0) return;
    rows.box = row(scheduler, 0).with(row(scheduler, count - 1));
    rows.size = {window_.count, count};
    if (pitch_ < 16 && group_height_ >= 50) {
      page_.add(placed(counted(count, "warp"),
                       {plot_.min.x - 8, std::max(rows.box.centre().y, strip.centre().y + 20)},
                       anchor::right, {smallest_text}, style.muted));
    }
    page_.add(std::move(rows));
    for (unsigned place = 1; place < count && pitch_ >= 3; ++place) {
      const float y = row(scheduler, place).min.y, half = std::min(pitch_ / 14, 1.0F);
      page_.add(Rect{.box = {{plot_.min.x, y - half}, {plot_.max.x, y + half}},
                     .colour = style.background});
    }
  }

  void add_row_link(unsigned warp, const Box& box) {
    const std::vector<SmHistory::Run>& all = history_.warps[warp];
    std::vector<SmHistory::Run> runs(run_at(all, window_.first),
                                     run_at(all, window_.first + window_.count - 1) + 1);
    page_.add_link({box,
                    [sm = sm_, window = window_, runs = std::move(runs), warp,
                     box](glm::vec2 point) -> std::optional<Link::Target> {
                      const float along = std::max(0.0F, (point.x - box.min.x) / box.size().x);
                      const SmHistory::Run* run = run_at(
                          runs, window.first + static_cast<unsigned>(
                                                   along * static_cast<float>(window.count)));
                      if (run == nullptr) return std::nullopt;
                      return Link::Target{hint_for(sm, warp, *run)};
                    }});
  }

  void add_axis() {
    const Style& style = page_.style();
    const float y = plot_.max.y + 15, scale = plot_.size().x / static_cast<float>(window_.count);
    page_.add_if_clear(
        placed("Cycle", {plot_.min.x - 22, y}, anchor::right, {15, Face::bold}, style.ink),
        area_.grown(8));
    const std::uint64_t step = round_step(76 / scale), from = window_.first - history_.first;
    for (std::uint64_t cycle = round_up(from, step); cycle <= from + window_.count; cycle += step) {
      const float x = plot_.min.x + scale * static_cast<float>(cycle - from);
      if (page_.add_if_clear(placed(grouped(cycle), {x, y}, anchor::centre, {15}, style.muted),
                             area_.grown(8)))
        page_.add(Path{{{x, plot_.max.y + 1}, {x, plot_.max.y + 5}}, style.muted, 1.5F});
    }
  }

  Page& page_;
  const SmCase& sm_;
  const SmHistory& history_;
  CycleWindow window_;
  Box area_, plot_;
  float group_height_ = 0, strip_ = 0, pitch_ = 0;
};

}  // namespace

Colour colour_of(WarpState state, const Style& style) {
  const bool is_dark = style.background.g < 0.5F;
  switch (state) {
    case WarpState::issuing:
      return is_dark ? hex(0x56b4e9) : hex(0x00538a);
    case WarpState::ready:
      return is_dark ? hex(0x2a5f82) : hex(0x8fcbf0);
    case WarpState::on_memory:
      return is_dark ? hex(0x8f7a4a) : hex(0xf7d9a0);
    case WarpState::on_shared:
      return is_dark ? hex(0x2f9c7e) : hex(0x4dbb9d);
    case WarpState::on_result:
      return is_dark ? hex(0x555a63) : hex(0xc9ccd2);
    case WarpState::at_barrier:
      return hex(0xcc79a7);
    case WarpState::absent:
      break;
  }
  return style.background;
}

std::string_view words_of(WarpState state) {
  constexpr std::array<std::string_view, warp_state_count> words{"finished",
                                                                 "issuing",
                                                                 "ready",
                                                                 "waiting on memory",
                                                                 "waiting on shared memory",
                                                                 "waiting on arithmetic",
                                                                 "at a barrier"};
  return words.at(static_cast<std::size_t>(state));
}

void add_warp_chart(Page& page, const SmCase& sm, const SmHistory& history, CycleWindow window,
                    const Box& area) {
  WarpChart(page, sm, history, window, area).add();
}

void add_slot_overview(Page& page, const SmCase& sm, const SmHistory& history, CycleWindow window,
                       const Box& area) {
  const Style& style = page.style();
  const Box bar{{area.min.x + warp_label_room(page), area.min.y}, area.max};
  const unsigned cycles = history.last - history.first;
  page.add(placed(page.narrow() ? "All" : grouped(cycles) + " in all",
                  {bar.min.x - 8, bar.centre().y}, anchor::right, {15}, style.muted));
  page.add(Rect{.box = bar, .colour = idle_slot_colour});
  const auto x_of = [&](unsigned cycle) {
    return glm::mix(bar.min.x, bar.max.x, static_cast<float>(cycle) / static_cast<float>(cycles));
  };
  const unsigned step = ceil_div(cycles, static_cast<unsigned>(std::max(1.0F, bar.size().x / 4)));
  for (unsigned cycle = 0; cycle < cycles; cycle += step) {
    const unsigned end = std::min(cycles, cycle + step);
    const auto start = history.issued.begin() + history.first;
    const float used = std::accumulate(start + cycle, start + end, 0.0F) /
                       static_cast<float>((end - cycle) * sm.setup.schedulers);
    if (used == 0) continue;
    // Each column runs on under the next, so that no seam shows.
    page.add(Rect{.box = {{x_of(cycle), glm::mix(bar.max.y, bar.min.y, used)},
                          {x_of(end) + 0.6F, bar.max.y}},
                  .colour = colour_of(WarpState::issuing, style)},
             bar);
  }
  const unsigned from = window.first - history.first;
  page.add_highlight({{x_of(from), bar.min.y}, {x_of(from + window.count), bar.max.y}}, 2.5F,
                     bar.grown(4));
  page.add_link(
      {bar,
       [=](glm::vec2 point) -> std::optional<Link::Target> {
         const float middle = (point.x - bar.min.x) / bar.size().x * static_cast<float>(cycles);
         const auto first =
             static_cast<unsigned>(std::clamp(middle - static_cast<float>(window.count) / 2, 0.0F,
                                              static_cast<float>(cycles - window.count)));
         return Link::Target{"Show these cycles", {{"from-cycle", std::to_string(first)}}};
       },
       true});
}

}  // namespace dim3viz
