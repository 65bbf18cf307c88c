#pragma once

// One buffer: its name, type and size, and its first and last values.

#include "views/parts/page.h"
#include "views/program/contents.h"

namespace dim3viz::story {

/// The heights for which a card is drawn. Its type is larger in a higher one.
inline constexpr float lowest_card = 54, highest_card = 108;

/// Behind a value.
Colour colour_of(Maker maker, const Style& style);

/// Of the arrows and outlines for what a step reads, and for what a kernel writes.
Colour reading_colour(const Style& style);
Colour writing_colour(const Style& style);

void add_buffer_card(Page& page, const Box& box, const Buffer& buffer, const Contents& contents,
                     std::optional<Colour> outline);

}  // namespace dim3viz::story
