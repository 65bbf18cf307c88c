#pragma once

// Warps against cycles, with a strip for each scheduler's issue slots.

#include "views/latency/sm_case.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The cycles of a history that are in the picture.
struct CycleWindow {
  unsigned first = 0, count = 1;
};

inline constexpr Colour idle_slot_colour = hex(0xd55e00);

Colour colour_of(WarpState state, const Style& style);

/// As a legend has it: "waiting on memory".
std::string_view words_of(WarpState state);

void add_warp_chart(Page& page, const SmCase& sm, const SmHistory& history, CycleWindow window,
                    const Box& area);

/// All the cycles that count, with the window marked on them. A click moves it.
void add_slot_overview(Page& page, const SmCase& sm, const SmHistory& history, CycleWindow window,
                       const Box& area);

}  // namespace dim3viz
