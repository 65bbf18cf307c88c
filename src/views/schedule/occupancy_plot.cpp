#include "views/schedule/occupancy_plot.h"

#include <fmt/format.h>
#include <bit>
#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

/// What the plot varies. The curve is level across each step.
struct Varied {
  const char* name;
  const char* axis;
  unsigned own, most, step;
  unsigned per_tick_label;
  void (*set)(Launch&, unsigned);
};

Varied varied_in(const Page& page, const Launch& launch, const Arch& arch) {
  const Launch& other = page.agreement != nullptr ? page.partner->launch : launch;
  const bool same_block = other.threads_per_block() == launch.threads_per_block();
  if (same_block && other.regs != launch.regs && other.shared == launch.shared) {
    const unsigned most =
        std::min(arch.regs_per_thread, std::max(128U, 2 * std::max(launch.regs, other.regs)));
    return {"registers",
            "Registers per thread",
            launch.regs,
            most,
            1,
            1,
            [](Launch& trial, unsigned regs) { trial.regs = regs; }};
  }
  const unsigned room = launch.opt_in ? arch.shared_with_opt_in() : arch.shared_per_block();
  if (same_block && other.shared != launch.shared && other.regs == launch.regs && room >= 8192) {
    return {"shared memory",
            "KiB of shared memory per block",
            static_cast<unsigned>(launch.shared),
            room,
            std::max(128U, std::bit_floor(room) / 512),
            1024,
            [](Launch& trial, unsigned bytes) { trial.shared = bytes; }};
  }
  return {"block size",
          "Threads per block",
          launch.threads_per_block(),
          arch.threads_per_block(),
          warp_size,
          1,
          [](Launch& trial, unsigned threads) { trial.block = {threads, 1, 1}; }};
}

void add_plot_axes(Page& page, const Box& plot, const Varied& varied) {
  const Style& style = page.style();
  const Box room = plot.grown(70);
  for (int quarter = 0; quarter <= 4; ++quarter) {
    const float y = glm::mix(plot.max.y, plot.min.y, static_cast<float>(quarter) / 4);
    page.add(
        Path{{{plot.min.x, y}, {plot.max.x, y}}, quarter == 0 ? style.rule : style.surface, 1.5F});
    page.add_if_clear(placed(fmt::format("{}%", 25 * quarter), {plot.min.x - 8, y}, anchor::right,
                             {15}, style.muted),
                      room);
  }
  const unsigned apart =
      std::max(varied.step, std::bit_floor(varied.most) / (plot.size().x > 420 ? 8 : 4));
  for (std::uint64_t value = 0; value <= varied.most; value += apart) {
    const float x = glm::mix(plot.min.x, plot.max.x,
                             static_cast<float>(value) / static_cast<float>(varied.most));
    page.add_if_clear(placed(std::to_string(value / varied.per_tick_label), {x, plot.max.y + 16},
                             anchor::centre, {15}, style.muted),
                      room);
  }
  page.add(placed(varied.axis, {plot.centre().x, plot.max.y + 38}, anchor::centre, {16, Face::bold},
                  style.ink));
}

}  // namespace

void add_occupancy_plot(Page& page, const Launch& launch, const Arch& arch, const Box& area) {
  const Style& style = page.style();
  const Varied varied = varied_in(page, launch, arch);
  const Box plot{area.min + glm::vec2(50, 36), area.max - glm::vec2(18, 48)};
  page.add(placed(fmt::format("Occupancy against {}", varied.name), area.min + glm::vec2(0, 9),
                  anchor::left, {17, Face::bold}, style.ink));
  add_plot_axes(page, plot, varied);
  const auto point = [&](unsigned value, unsigned shown_at) {
    Launch trial = launch;
    varied.set(trial, value);
    const glm::vec2 along(static_cast<double>(shown_at) / varied.most,
                          1 - occupied(occupancy(trial, arch).value_or(Occupancy{}), arch));
    return mix(plot.min, plot.max, along);
  };
  Path curve{.colour = style.accent, .width = 3};
  for (unsigned step = 1; step <= varied.most / varied.step; ++step) {
    const unsigned value = step * varied.step;
    curve.points.insert(curve.points.end(),
                        {point(value, value - varied.step), point(value, value)});
  }
  page.add(curve);
  const glm::vec2 here = point(varied.own, varied.own);
  page.add(Path{{here, {here.x, plot.max.y}}, style.muted, 1.2F});
  page.add(Rect{.box = Box{here, here}.grown(9), .colour = style.background, .radius = 9});
  page.add(Rect{.box = Box{here, here}.grown(7), .colour = hex(0xd55e00), .radius = 7});
}

}  // namespace dim3viz
