#pragma once

// The schedule view: how blocks share a GPU's SMs.

#include "launch/occupancy.h"
#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

enum class ScheduleTopic : std::uint8_t { waves, occupancy };

struct ScheduleSettings {
  ScheduleTopic topic = ScheduleTopic::waves;
  bool measure = false;

  bool operator==(const ScheduleSettings&) const = default;
};

inline ScheduleSettings& schedule_of(Scene& scene) { return scene.own.of<ScheduleSettings>(); }
inline const ScheduleSettings& schedule_of(const Scene& scene) {
  return scene.own.of<ScheduleSettings>();
}

extern const View schedule_view;

std::vector<Field> schedule_fields();
Viewport draw_schedule(Page& page, const Subject& subject);

// Its topics.
void add_waves(Page& page, const Subject& subject, const Waves& waves);
void add_timeline(Page& page, const Subject& subject);
void add_one_sm(Page& page, const Subject& subject, const Occupancy& held);

/// The share of an SM's warp slots that are filled.
double occupied(const Occupancy& held, const Arch& arch);

/// "registers and warp slots"
std::string limiter_names(const Occupancy& held);

/// Numbers the SMs that stand as columns across `area`, above it.
void add_sm_axis(Page& page, const Box& area, unsigned sms);

inline constexpr Colour running_colour = hex(0x0072b2), done_colour = hex(0x8ccbf0),
                        tail_colour = hex(0xe69f00);

}  // namespace dim3viz
