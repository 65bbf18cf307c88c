#pragma once

// The colours and the small shapes that a timeline's figures share.

#include "views/parts/page.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

Colour colour_of(Sort sort, const Style& style);
Colour colour_of(const Chronicle& chronicle, std::uint32_t span, const Style& style);
Colour waiting_colour();
Colour range_colour(const Style& style);

/// Along the points, with its head at the last. One that is inferred is dashed.
void add_arrow(Page& page, const std::vector<glm::vec2>& points, Colour colour, bool dashed,
               const Box& clip);

/// "Modelled" or "Measured" on a pill at the left of the strip, with these words after it.
void add_origin(Page& page, const Box& strip, const Activity& activity, const std::string& words);

/// Outlines the span that is selected.
void add_selection(Page& page, const Box& box, const Box& clip);

/// What pointing at a span tells, and what a click on it does. Its `place` has its start and end.
/// The second of two figures cannot be changed by a click, so that has no `changes`.
Link::Target target_for(const Sight& sight, const Account& account, std::uint32_t span,
                        bool clickable);

}  // namespace dim3viz::timeline
