#pragma once

// The host's memory beside the device's, with arrows for what a step moves.

#include <set>
#include "views/parts/page.h"
#include "views/program/contents.h"

namespace dim3viz::story {

/// What the legend has to explain.
struct Keys {
  std::set<Maker> makers;
  bool dated = false;
};

Keys add_memories(Page& page, const Box& area, const Story& story, unsigned step);

}  // namespace dim3viz::story
