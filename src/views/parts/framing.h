#pragma once

// From a scene's camera to a viewport, and back again when the user moves it.

#include <optional>

#include "views/parts/page.h"

namespace dim3viz {

enum class Upright : std::uint8_t { flat, y_down, z_up };

/// What a view has to show, in its model's coordinates.
struct Stage {
  Box area;
  glm::vec2 margin{0};  ///< Kept free for labels when the whole model is shown.
  Upright upright = Upright::flat;
  glm::dvec3 extent{1};
  Bounds shown;  ///< What is left after the cut.
  glm::dvec3 cut{0};
  std::optional<Bounds> block;  ///< The selection.
  std::optional<Bounds> thread;
  double max_scale = 400;
  double shrink = 1;  ///< The part of the room that the model takes.
};

Viewport frame(const Camera& camera, const Stage& stage);

/// Shrinks the model to its partner's scale. Returns false, and leaves it, if one of the two would
/// then be a speck.
bool share_scale(Page& page, const Camera& camera, Stage& stage);

inline constexpr const char* scales_differ = "Not to one scale.";

/// Moves the picture by `by` figure units.
void pan(Camera& camera, const Viewport& viewport, glm::vec2 by);

/// Magnifies about `point`. `surface` is what is drawn there; the camera then turns about its
/// depth.
void zoom(Camera& camera, const Viewport& viewport, double factor, glm::vec2 point,
          const std::optional<glm::dvec3>& surface);

/// Turns the model by degrees: x about the vertical, y towards a view from above.
void orbit(Camera& camera, glm::dvec2 degrees);

/// Stops following the selection, keeping the picture as it is.
void release(Camera& camera, const Viewport& viewport);

}  // namespace dim3viz
