#pragma once

// A grid, with one of its blocks enlarged beside it.

#include <span>

#include "subject/subject.h"
#include "views/parts/framing.h"

namespace dim3viz {

/// The selected block, or else one at the grid's side. Empty unless the scene asks for one.
std::optional<Dim3> enlarged_block(const Subject& subject);

/// Shrinks the grid if it would not be clearly smaller than a block with this scale.
void keep_smaller(Stage& grid, double block_scale);

struct Halves {
  Box grid, block;
};

/// Puts the block to the right of the grid or under it, whichever draws the two larger. Their
/// outlines on the page have these proportions.
Halves split_for_enlargement(const Box& area, glm::dvec2 grid, glm::dvec2 block);

/// Joins corners of the block in the grid to the matching corners of its enlargement, with the two
/// lines that enclose all the others.
void add_joining_lines(Page& page, std::span<const glm::vec2> small,
                       std::span<const glm::vec2> large, const Box& clip);

}  // namespace dim3viz
