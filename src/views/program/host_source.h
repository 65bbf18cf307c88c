#pragma once

// The program's source around a step's line.

#include "views/parts/page.h"
#include "views/program/story.h"

namespace dim3viz::story {

void add_host_source(Page& page, const Box& area, const Story& story, unsigned step);

}  // namespace dim3viz::story
