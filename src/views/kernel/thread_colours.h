#pragma once

#include "scene/kernel_settings.h"
#include "views/parts/legend.h"

namespace dim3viz {

/// The coarsest of which the picture has several.
Grouping grouping_for(const Launch& launch, bool one_block);

/// Colours that tell a launch's blocks, warps or threads apart.
class ThreadColours {
 public:
  /// `Grouping::automatic` takes `grouping_for` the launch.
  ThreadColours(Grouping by, const Launch& launch, bool one_block);

  Colour of(const Thread& thread) const;

  /// For thin lines, where a ramp's ends and yellow would fade into the page.
  Colour line_of(const Thread& thread) const;

  /// Blocks along one ramp, for when they are too small for a cycle of colours to show.
  void blend_blocks();

  void add_key(Legend& legend) const;
  void add_line_key(Legend& legend) const;

 private:
  unsigned number_of(const Thread& thread) const;

  Grouping by_;
  Launch launch_;
  Colouring colouring_;
};

}  // namespace dim3viz
