#pragma once

#include "figure/solid.h"
#include "raster/tables.h"

namespace dim3viz {

struct SolidShader {
  Solid solid;
  float units_per_sample = 1;
  glm::vec3 brightness{1};  ///< Of the visible face square to each axis.
  /// For each face, how many figure units a step of one cube across each of its edges looks.
  glm::mat3 edge_scale{1};
  float edge_strength = 0;
  float depth_scale = 0;

  HOST_DEVICE Colour face_colour(const Solid::Hit& hit) const {
    const Colour colour =
        hit.kind == CellKind::thread ? solid.colouring.of(hit.index) : solid.unused_colour;
    // Deeper cubes are dimmer, which parts one layer of blocks from the next.
    const float depth = hit.depth * depth_scale;
    return colour * (brightness[hit.face] * (1 - 0.3F * depth / (1 + depth)));
  }

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 sample, const Resources& /*unused*/) const {
    const Solid::Hit hit = solid.cell_at((glm::vec2(sample) + 0.5F) * units_per_sample);
    if (hit.kind == CellKind::absent) return Shade(0);

    const glm::vec3 to_edges = min(hit.inside, 1.0F - hit.inside) * edge_scale[hit.face];
    float to_edge = 1e9F;
    for (int a = 0; a < 3; ++a) {
      if (a != hit.face) to_edge = glm::min(to_edge, to_edges[a]);
    }
    const auto on_edge = [&](float width) {
      return saturate((width - to_edge) / units_per_sample + 0.5F);
    };

    Colour colour = face_colour(hit) * (1 - edge_strength * on_edge(0.6F));
    if (solid.has_mark && hit.index.block == solid.marked.block &&
        hit.index.thread == solid.marked.thread) {
      colour = mix(colour, solid.mark_colour, on_edge(3));
    }
    return {colour, 1};
  }
};

SolidShader prepare(const Solid& solid, const Resolution& resolution, Tables& tables);

}  // namespace dim3viz
