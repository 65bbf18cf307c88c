#include <fmt/format.h>
#include "base/numbers.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

struct Resource {
  std::string name;
  unsigned all = 1, each = 0,
           allowed = 0;  ///< On the SM; for a block; the blocks that this lets in.
  std::string unit;
};

void add_resource(Page& page, const Resource& resource, unsigned blocks, const Box& row) {
  const Style& style = page.style();
  const bool limits = resource.allowed == blocks;
  const Font bold{17, Face::bold};
  const std::string verdict =
      resource.each == 0 || resource.allowed > 9999
          ? "no limit"
          : fmt::format("{}room for {}", limits ? "the limit: " : "", resource.allowed);
  page.add(placed(resource.name, row.min + glm::vec2(0, 9), anchor::left, bold, style.ink));
  page.add(placed(verdict, {row.max.x, row.min.y + 9}, anchor::right, limits ? bold : Font{16},
                  limits ? style.error : style.muted));

  const bool roomy = row.size().y >= 62;
  const Box bar{
      row.min + glm::vec2(0, 22),
      {row.max.x, row.min.y + std::clamp(row.size().y - (roomy ? 32.0F : 5.0F), 26.0F, 66.0F)}};
  page.add(Rect{.box = bar, .colour = style.surface});
  const float share = resource.all == 0 ? 0
                                        : bar.size().x * static_cast<float>(resource.each) /
                                              static_cast<float>(resource.all);
  for (unsigned block = 0; block < blocks && share > 0; ++block) {
    const float left = bar.min.x + share * static_cast<float>(block);
    page.add(Rect{.box = {{left, bar.min.y}, {left + share - (share > 4 ? 1.5F : 0), bar.max.y}},
                  .colour = categories().stops.at(block % category_count)});
  }
  // Each warp's slot, where there are few enough to see.
  for (unsigned slot = 1; resource.unit == "warps" && resource.all <= 64 && slot < resource.all;
       ++slot) {
    const float x = glm::mix(bar.min.x, bar.max.x,
                             static_cast<float>(slot) / static_cast<float>(resource.all)) -
                    0.75F;
    page.add(Path{{{x, bar.min.y}, {x, bar.max.y}}, style.background, 0.7F});
  }
  page.add(
      Rect{.box = bar, .colour = limits ? style.error : style.rule, .stroke = limits ? 2.5F : 1});
  const std::string sum = resource.each == 0
                              ? fmt::format("None stated, of {}", grouped(resource.all))
                              : fmt::format("{} × {} = {} of {} {}", blocks, grouped(resource.each),
                                            grouped(Count{blocks} * resource.each),
                                            grouped(resource.all), resource.unit);
  if (roomy)
    page.add(placed(shortened(sum, {15}, row.size().x), {row.min.x, bar.max.y + 13}, anchor::left,
                    {15}, style.muted));
}

double occupied(const Occupancy& held, const Arch& arch) {
  return held.warps_per_sm * static_cast<double>(warp_size) / arch.threads_per_sm;
}

void add_plot_axes(Page& page, const Box& plot, unsigned most_threads) {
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
  for (unsigned threads = 0; threads <= most_threads;
       threads += std::max(32U, std::bit_floor(most_threads) / (plot.size().x > 420 ? 8 : 4))) {
    const float x = glm::mix(plot.min.x, plot.max.x,
                             static_cast<float>(threads) / static_cast<float>(most_threads));
    page.add_if_clear(
        placed(std::to_string(threads), {x, plot.max.y + 16}, anchor::centre, {15}, style.muted),
        room);
  }
  page.add(placed("Threads per block", {plot.centre().x, plot.max.y + 38}, anchor::centre,
                  {16, Face::bold}, style.ink));
}

void add_plot(Page& page, const Launch& launch, const Arch& arch, const Box& area) {
  const Style& style = page.style();
  const Box plot{area.min + glm::vec2(50, 36), area.max - glm::vec2(18, 48)};
  page.add(placed("Occupancy against block size", area.min + glm::vec2(0, 9), anchor::left,
                  {17, Face::bold}, style.ink));
  add_plot_axes(page, plot, arch.threads_per_block());
  const auto point = [&](unsigned threads, unsigned shown_at) {
    Launch trial = launch;
    trial.block = {threads, 1, 1};
    const glm::vec2 along(static_cast<double>(shown_at) / arch.threads_per_block(),
                          1 - occupied(*occupancy(trial, arch), arch));
    return mix(plot.min, plot.max, along);
  };
  // Warps are allocated whole, so the curve is level across each one.
  Path curve{.colour = style.accent, .width = 3};
  for (unsigned threads = warp_size; threads <= arch.threads_per_block(); threads += warp_size)
    curve.points.insert(curve.points.end(),
                        {point(threads, threads - warp_size), point(threads, threads)});
  page.add(curve);
  const glm::vec2 here = point(launch.threads_per_block(), launch.threads_per_block());
  page.add(Path{{here, {here.x, plot.max.y}}, style.muted, 1.2F});
  page.add(Rect{.box = Box{here, here}.grown(9), .colour = style.background, .radius = 9});
  page.add(Rect{.box = Box{here, here}.grown(7), .colour = hex(0xd55e00), .radius = 7});
}

}  // namespace

void add_one_sm(Page& page, const Subject& subject, const Occupancy& held) {
  const Launch& launch = subject.launch;
  const GpuModel gpu = gpu_of(subject.scene);
  const Arch& arch = gpu.arch;
  add_heading(page, subject,
              fmt::format("{} occupancy, limited by {}", percent(occupied(held, arch)),
                          limiter_names(held)),
              fmt::format("{}: an SM holds {} of {}{}, with {} and {} of shared memory each.",
                          gpu.name, counted(held.blocks_per_sm, "block"),
                          counted(launch.threads_per_block(), "thread"),
                          subject.drawn == Subject::Drawn::as_asked ? "" : " (a legal size)",
                          launch.regs == 0 ? "no register count given"
                                           : counted(launch.regs, "register") + " a thread",
                          counted(launch.shared, "byte")));
  if (!page.bare && subject.drawn != Subject::Drawn::as_asked)
    add_remark(page, "Shown: " + launch_title(subject));
  page.line_up();
  page.take_top(8);
  const float height = page.remaining().size().y;
  if (!page.narrow()) {
    add_plot(page, launch, arch, page.take_right(0.48F * page.remaining().size().x));
    page.take_right(36);
  } else if (height > 440) {
    add_plot(page, launch, arch, page.take_bottom(0.45F * height));
  }

  const std::array resources{
      Resource{"Warp slots", arch.threads_per_sm / warp_size, launch.warps_per_block(),
               held.allowed.warps, "warps"},
      Resource{"Registers", arch.regs_per_sm, held.regs_per_block, held.allowed.registers,
               "registers"},
      Resource{"Shared memory", arch.shared_per_sm, held.shared_per_block, held.allowed.shared,
               arch.shared_reserved() > 0 ? "bytes, with 1,024 reserved each" : "bytes"},
      Resource{"Block slots", held.allowed.blocks, 1, held.allowed.blocks, "blocks"}};
  const float pitch = std::max(30.0F, page.remaining().size().y / resources.size());
  for (const Resource& resource : resources)
    add_resource(page, resource, held.blocks_per_sm, page.take_top(pitch));
}

}  // namespace dim3viz
