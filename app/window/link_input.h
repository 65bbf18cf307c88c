#pragma once

#include "app/window/placement.h"
#include "figure/figure.h"
#include "scene/scene.h"

namespace dim3viz {

std::optional<Link::Target> target_at(const Figure& figure, glm::vec2 point);

/// Hints, clicks, drags and the wheel on a figure's links, for the item just drawn. Returns whether
/// a link has taken the mouse. Throws std::invalid_argument if a click's changes are refused.
bool handle_links(Scene& scene, const Figure& figure, const Placement& placement);

/// Keeps `place`, in fractions of an array, where it is.
void zoom_arrays(Camera& camera, double factor, const glm::dvec3& place);

/// Goes on with a drag that began on a link which scrubs. Returns whether it did.
bool scrub_links(Scene& scene, const Figure& figure, const Placement& placement);

}  // namespace dim3viz
