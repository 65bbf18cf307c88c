#pragma once

// Keeps what a 3D figure points at in sight.

#include "views/parts/page.h"

namespace dim3viz {

struct SolidTarget {
  enum class Kind : std::uint8_t {
    selection,  ///< A glimpse of it will do, and it may be cut away.
    callout,    ///< There must be room for a ring on its block.
    block       ///< All of its block's front must show.
  };

  Thread thread;
  Kind kind = Kind::callout;
};

struct Revealed {
  std::vector<Solid> solids;  ///< Those in full colour, back to front.
  std::string key;            ///< What the legend should say about the rest, or "".

  /// A point where the thread can be seen, or else where it would be.
  glm::vec2 point_of(const Thread& thread) const;
};

/// Draws the solid so that its targets show. The few blocks or slices that hide one become
/// outlines. If there are too many, the whole grid is grey, and the targets' blocks are drawn over
/// it.
Revealed add_revealed(Page& page, Solid solid, const std::vector<SolidTarget>& targets,
                      const Box& area);

}  // namespace dim3viz
