#include "views/schedule/schedule_view.h"

#include <fmt/format.h>
#include "views/parts/captions.h"

namespace dim3viz {

Viewport draw_schedule(Page& page, const Subject& subject) {
  const GpuModel gpu = gpu_of(subject.scene);
  const auto held = occupancy(subject.launch, gpu.arch);
  if (subject.timeline && subject.timeline->failure.empty()) {
    add_timeline(page, subject);
  } else if (!held || held->blocks_per_sm == 0) {
    add_excuse(page, launch_title(subject),
               held ? "Not even one block fits an SM. Use a smaller block, or fewer registers."
                    : fmt::format("The CUDA toolkit has no occupancy rules for {}. Choose another "
                                  "GPU, or type its limits.",
                                  gpu.arch.name()));
  } else if (schedule_of(subject.scene).topic == ScheduleTopic::occupancy) {
    add_one_sm(page, subject, *held);
  } else {
    add_waves(page, subject, {subject.launch.blocks(), gpu.sms, held->blocks_per_sm});
  }
  return fixed_viewport(page.remaining());
}

double occupied(const Occupancy& held, const Arch& arch) {
  return held.warps_per_sm * static_cast<double>(warp_size) / arch.threads_per_sm;
}

std::string limiter_names(const Occupancy& held) {
  std::string names;
  for (const std::string_view limiter : held.limiters) {
    names += names.empty() ? "" : " and ";
    if (limiter == "warps" || limiter == "blocks") {
      names += limiter == "warps" ? "warp slots" : "block slots";
    } else {
      names += limiter == "registers" ? "registers" : "shared memory";
    }
  }
  return names;
}

void add_sm_axis(Page& page, const Box& area, unsigned sms) {
  const float pitch = area.size().x / static_cast<float>(sms);
  const Box room = page.remaining().grown(8);
  page.add_if_clear(
      placed("SM", area.min - glm::vec2(12, 13), anchor::right, {16, Face::bold}, page.style().ink),
      room);
  for (std::uint64_t sm = 0; sm < sms; sm += round_step(42 / pitch)) {
    page.add_if_clear(placed(std::to_string(sm),
                             area.min + glm::vec2(pitch * (static_cast<float>(sm) + 0.5F), -13),
                             anchor::centre, {15}, page.style().muted),
                      room);
  }
}

}  // namespace dim3viz
