#include <fmt/format.h>
#include "base/numbers.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"
#include "views/schedule/occupancy_plot.h"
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
    add_occupancy_plot(page, launch, arch, page.take_right(0.48F * page.remaining().size().x));
    page.take_right(36);
  } else if (height > 440) {
    add_occupancy_plot(page, launch, arch, page.take_bottom(0.45F * height));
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
