#pragma once

// The cards under the source: what was found at a step, and what the program printed.

#include "views/parts/page.h"
#include "views/program/story.h"

namespace dim3viz::story {

// Each takes its card from the bottom of `area`, and no more than `most` of its height.

void add_findings(Page& page, Box& area, float most, const Story& story, unsigned step);
void add_output(Page& page, Box& area, float most, const Story& story, unsigned step);

}  // namespace dim3viz::story
