#pragma once

// The steps in a row along the bottom.

#include "views/parts/page.h"
#include "views/program/story.h"

namespace dim3viz::story {

/// If they do not all fit, it has those around `step`, and under them a bar for the whole run.
void add_step_strip(Page& page, const Story& story, unsigned step);

/// The count of errors and warnings at the right of `row`. A click goes to the next. Returns the
/// width that it took.
float add_verdict(Page& page, const Box& row, const Story& story, unsigned step);

}  // namespace dim3viz::story
