// One warp's lanes against the lines that it runs, from the top down.

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include "views/kernel/kernel_captions.h"
#include "views/kernel/syntax.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

constexpr Colour together_colour = hex(0x0072b2), apart_colour = hex(0xe69f00);
constexpr float least_pitch = 19, overview_width = 64;

struct Stint {
  std::vector<sim::Stretch> stretches;
  sim::Mask present = 0;

  Colour colour(const sim::Stretch& stretch, unsigned lane, const Style& style) const {
    if (!sim::has(stretch.lanes, lane))
      return sim::has(present, lane) ? style.surface : style.background;
    return stretch.lanes == present ? together_colour : apart_colour;
  }

  Mosaic mosaic(const Box& box, std::size_t first, std::size_t count, const Style& style) const {
    const auto rows = std::min(count, static_cast<std::size_t>(std::max(1.0F, box.size().y / 2)));
    Mosaic cells{.box = box, .size = {warp_size, rows}, .gap = box.size().x > 200 ? 2.0F : 0};
    for (std::size_t i = 0; i < rows * warp_size; ++i)
      cells.cells.push_back(glm::packUnorm4x8(
          {colour(stretches[first + i / warp_size * count / rows], i % warp_size, style), 1}));
    return cells;
  }
};

std::string summary_of(const Subject& subject, const Stint& stint) {
  double instructions = 0, active = 0;
  for (const sim::Stretch& stretch : stint.stretches) {
    instructions += static_cast<double>(stretch.instructions);
    active += static_cast<double>(stretch.instructions) * std::popcount(stretch.lanes);
  }
  const TraceOptions& options = subject.run->passes.front().options;
  return fmt::format("Warp {} of {}: {} of its lanes work, on average", followed_warp(subject),
                     block_name(options.selected->block, options.launch),
                     percent(active / std::max(1.0, instructions) / warp_size));
}

/// At rest it starts just before the lanes first part; otherwise it follows the timeline.
std::size_t first_row(const Subject& subject, const Stint& stint, std::size_t position,
                      std::size_t count) {
  std::size_t wanted = position + 1 - std::min(position + 1, count);
  if (!is_stepped(subject.scene)) {
    const auto parting = std::ranges::find_if(stint.stretches, [&](const sim::Stretch& stretch) {
      return stretch.lanes != stint.present;
    });
    const auto at =
        static_cast<std::size_t>(parting - stint.stretches.begin()) % stint.stretches.size();
    wanted = at - std::min<std::size_t>(at, 3);
  }
  return std::min(wanted, stint.stretches.size() - count);
}

void add_overview(Page& page, const Stint& stint, const Box& box, std::size_t first,
                  std::size_t count) {
  page.add(placed("All", {box.centre().x, box.min.y - 11}, anchor::centre, {15, Face::bold},
                  page.style().ink));
  page.add(stint.mosaic(box, 0, stint.stretches.size(), page.style()));
  const float each = box.size().y / static_cast<float>(stint.stretches.size());
  const float top = box.min.y + each * static_cast<float>(first);
  page.add_highlight(
      Box{{box.min.x, top}, {box.max.x, top + each * static_cast<float>(count)}}.grown(2), 2,
      box.grown(8));
}

}  // namespace

void add_lanes_over_time(Page& page, const Subject& subject) {
  const Style& style = page.style();
  const KernelPass& pass = subject.run->passes.front();
  Stint stint{stretches_of(pass.trace.timeline, followed_warp(subject))};
  for (const sim::Stretch& stretch : stint.stretches) stint.present |= stretch.lanes;
  add_kernel_heading(page, subject, 0, summary_of(subject, stint));
  if (stint.stretches.empty())
    return add_apology(page, "This warp ran no line of source. For PTX, compile with -lineinfo.");

  const Track track{static_cast<unsigned>(stint.stretches.size() - 1)};
  const unsigned position = track.position(subject.scene);
  if (is_stepped(subject.scene))
    add_track(page, track, position, fmt::format("Step {} of {}", position, track.last));
  Legend legend(page, 34);
  legend.add_swatch(together_colour, "all lanes");
  legend.add_swatch(apart_colour, "diverged");
  legend.add_swatch(style.surface, "waiting or ended");
  if (stint.present != sim::all_lanes) legend.add_note("Blank lanes hold no thread.");
  legend.add_note(pass.trace.timeline.cut_short
                      ? "Time runs downwards. Only the start was recorded."
                      : "Time runs down.");

  Box area = page.remaining();
  area.min.y += 24;
  const std::size_t count =
      std::min(stint.stretches.size(),
               static_cast<std::size_t>(std::max(1.0F, area.size().y / least_pitch)));
  const std::size_t first = first_row(subject, stint, position, count);
  if (count < stint.stretches.size()) {
    add_overview(page, stint, {{area.max.x - overview_width, area.min.y}, area.max - 4.0F}, first,
                 count);
    area.max.x -= overview_width + 16;
  }
  const float pitch = std::clamp(area.size().y / static_cast<float>(count), 1.0F, 40.0F);
  const float left = area.min.x + area.size().x * (page.narrow() ? 0.5F : 0.46F),
              lane_pitch = (area.max.x - left) / warp_size;
  const std::size_t drawn = is_stepped(subject.scene) ? position + 1 - first : count;
  page.add(stint.mosaic(
      {{left, area.min.y}, {area.max.x, area.min.y + pitch * static_cast<float>(drawn)}}, first,
      drawn, style));
  page.add(
      placed("Lane", {left - 10, area.min.y - 11}, anchor::right, {15, Face::bold}, style.ink));
  for (unsigned lane = 0; lane < warp_size; lane += lane_pitch < 12 ? 8 : 4)
    page.add(placed(std::to_string(lane),
                    {left + lane_pitch * (static_cast<float>(lane) + 0.5F), area.min.y - 11},
                    anchor::centre, {15}, style.muted));

  const Font font{std::clamp(std::floor(0.6F * pitch), smallest_text, 17.0F), Face::mono};
  for (std::size_t i = 0; i < drawn; ++i) {
    const unsigned index = stint.stretches[first + i].line;
    const ptx::SourceLine& line = pass.program->lines[index];
    const float y = area.min.y + pitch * (static_cast<float>(i) + 0.5F);
    const std::string text = subject.code->line_text(line);
    page.add(placed(std::to_string(line.number), {area.min.x + 30, y}, anchor::right,
                    {smallest_text}, style.muted));
    const CodeLine code = code_lines(text.empty() ? pass.program->place(index) : text).at(0);
    add_start_of_code(page, code, {area.min.x + 40, y}, font, left - area.min.x - 50);
  }
}

}  // namespace dim3viz
