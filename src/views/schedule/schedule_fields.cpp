#include "scene/field_parts.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz {

std::vector<Field> schedule_fields() {
  return {
      {"schedule", "Topic", Section::view, "What the schedule view shows",
       choice(OWN_MEMBER(ScheduleSettings, topic),
              {{"waves", "Waves of blocks"}, {"occupancy", "One SM"}})},
      {"measure", "Measure on this GPU", Section::view,
       "Run the launch, and show where and when each block ran",
       Toggle{OWN_MEMBER(ScheduleSettings, measure)},
       [](const Scene& s) { return schedule_of(s).topic == ScheduleTopic::waves; }},
  };
}

}  // namespace dim3viz
