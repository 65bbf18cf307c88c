#pragma once

// Copies and memsets.

#include "runtime/work.h"

namespace dim3viz::runtime {

/// From the first byte of a box to just past its last. It is 0 for an empty one.
Count span_of(const Rows& rows, Size3 extent);

/// What the user's code calls one side of a copy.
std::string name_of_side(const Site& site, bool is_destination);

/// Throws Failure unless a box that starts in an allocation lies wholly in it, and that is in use.
void require_inside(Context& context, const Rows& rows, Size3 extent, bool is_destination);

void perform_copy(Context& context, const Site& site, CopyWork copy, const Turn& turn);
void perform_fill(Context& context, const Site& site, const FillWork& fill, const Turn& turn);

}  // namespace dim3viz::runtime
