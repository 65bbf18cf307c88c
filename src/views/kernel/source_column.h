#pragma once

#include "views/kernel/notes.h"

namespace dim3viz {

/// Takes the room for the source and the notes: a column on the left, or on a narrow page the top.
/// Returns what is left free in that column.
Box add_source_column(Page& page, const Subject& subject, const Instant& instant,
                      const std::vector<OwnTouch>& touches);

}  // namespace dim3viz
