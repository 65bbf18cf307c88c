#pragma once

#include "figure/geometry.h"
#include "scene/scene.h"

namespace dim3viz {

struct ViewTab {
  const View* view = nullptr;
  Tab tab;

  bool is_current(const Scene& scene) const;
  void choose(Scene& scene) const;
};

std::vector<ViewTab> view_tabs();

/// They stand on the bottom of `box`, and get narrower until all of them fit. While they are not
/// `enabled`, none is marked.
void draw_view_tabs(Scene& scene, const Box& box, bool enabled);

}  // namespace dim3viz
