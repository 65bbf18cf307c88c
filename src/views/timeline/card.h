#pragma once

// The card under a timeline, which explains the selection or the most telling pair of spans.

#include "views/parts/page.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

struct Explanation {
  const Account* account = nullptr;
  std::string headline, details;  ///< Of the selection.
  std::string sentence;
  std::uint32_t a = none, b = none;  ///< The spans that the sentence calls A and B,
  std::uint32_t call = none;         ///< and the call that it blames.
  bool is_race = false;
};

/// `wanted` is the scene's selection, in case no span answers to it.
Explanation explain(const Sight& sight, const std::string& wanted);

/// It takes its room from the bottom of the page. A `steady` card keeps its height whatever it
/// says, so that a click does not move the spans from under the mouse.
void add_card(Page& page, const Sight& sight, const Explanation& explanation, bool steady,
              bool clickable);

}  // namespace dim3viz::timeline
