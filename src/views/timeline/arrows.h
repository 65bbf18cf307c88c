#pragma once

// What is drawn between the spans of a panel.

#include "views/timeline/bars.h"

namespace dim3viz::timeline {

/// What waits for what. If there are too many in sight, only the waits of these spans are drawn.
void add_waits(Page& page, const Panel& panel, std::span<const std::uint32_t> important,
               Keys& keys);

/// A jagged line between the two operations of each race.
void add_races(Page& page, const Panel& panel);

/// A letter that a sentence calls a span by.
struct Badge {
  const char* letter;
  Box box;
};

/// For those of the two that are in sight.
std::vector<Badge> place_badges(const Panel& panel, std::uint32_t a, std::uint32_t b);
void add_badges(Page& page, const std::vector<Badge>& badges, Colour colour);

}  // namespace dim3viz::timeline
