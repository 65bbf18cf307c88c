#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

void use_schedule_sample(Scene& scene) {
  scene.launch.grid = {2400, 1, 1};
  scene.launch.block = {256, 1, 1};
  scene.auto_grid = false;
}

constexpr Tab schedule_tabs[] = {{"Schedule"}};
constexpr std::string_view schedule_options[] = {"schedule", "measure"};

Needs schedule_needs(const Scene& scene) {
  const ScheduleSettings& schedule = schedule_of(scene);
  return {.code = has_kernel(scene),
          .resources = has_kernel(scene),
          .timeline = schedule.topic == ScheduleTopic::waves && schedule.measure};
}

Traits schedule_traits(const Scene& scene) {
  return {.resource_sliders = true,
          .animated = schedule_of(scene).topic == ScheduleTopic::waves,
          .callouts = Traits::Callouts::on_typed_thread,
          .strip_rows = 1};
}

}  // namespace

const View schedule_view{
    .name = "schedule",
    .label = "Schedule",
    .tabs = schedule_tabs,
    .implied_by = schedule_options,
    .fields = schedule_fields,
    .needs = schedule_needs,
    .traits = schedule_traits,
    .draw = draw_schedule,
    .sample_launch = use_schedule_sample,
};

}  // namespace dim3viz
