#include "views/parts/framing.h"

#include <algorithm>
#include <cmath>

namespace dim3viz {
namespace {

Projection oriented(const Camera& camera, Upright upright) {
  Projection p;
  if (upright == Upright::flat) return p;
  const double yaw = glm::radians(camera.yaw), pitch = glm::radians(camera.pitch);
  p.forward = {-std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  p.right = {std::cos(yaw), 0, std::sin(yaw)};
  p.down = cross(p.forward, p.right);
  if (upright == Upright::z_up) {
    for (glm::dvec3* v : {&p.right, &p.down, &p.forward}) *v = {v->x, v->z, -v->y};
  }
  // Rays divide by these.
  p.forward = mix(p.forward, glm::dvec3(1e-20), lessThan(abs(p.forward), glm::dvec3(1e-15)));
  return p;
}

glm::dvec2 outline(const Projection& p, glm::dvec3 size) {
  return {dot(abs(p.right), size), dot(abs(p.down), size)};
}

double scale_to_fit(const Projection& p, glm::dvec3 size, const Stage& stage) {
  glm::dvec2 needed = outline(p, size);
  if (stage.upright == Upright::z_up) {
    // Room for a whole turn, so that a spinning volume keeps its size.
    const double diameter = std::hypot(size.x, size.y);
    needed = {diameter, size.z * std::abs(p.down.z) + diameter * std::abs(p.forward.z)};
  }
  const glm::dvec2 scale = glm::dvec2(stage.area.size() - 2.0F * stage.margin) / needed;
  return stage.shrink * std::min({scale.x, scale.y, stage.max_scale / 3});
}

/// Slides the target across the page until the model is under the middle of the picture.
glm::dvec3 near_model(const Projection& p, const Bounds& model) {
  const glm::dvec3 offset = p.target - model.centre();
  const glm::dvec2 across(dot(offset, p.right), dot(offset, p.down));
  const glm::dvec2 half = outline(p, model.size()) / 2.0;
  const glm::dvec2 excess = across - clamp(across, -half, half);
  return p.target - p.right * excess.x - p.down * excess.y;
}

void set_view(Camera& camera, const Viewport& viewport, glm::dvec3 target, double scale) {
  if (viewport.fixed) return;
  camera.focus = Focus::free;
  camera.centre = target / viewport.extent;
  camera.zoom = scale / viewport.fit_scale;
  camera.cut = viewport.cut;
}

}  // namespace

Viewport frame(const Camera& camera, const Stage& stage) {
  Projection p = oriented(camera, stage.upright);
  const double whole = scale_to_fit(p, stage.shown.size(), stage);
  // Measured from a fixed direction, so that turning a magnified model does not change its size.
  const double fit_scale = scale_to_fit(oriented({}, stage.upright), stage.extent, stage);
  const double min_scale = std::min(whole, fit_scale) / 2;
  p.centre = stage.area.centre();
  p.target = stage.shown.centre();
  p.scale = whole;
  if (camera.focus == Focus::free) {
    p.target = camera.centre * stage.extent;
    p.target = near_model(p, stage.shown);
    p.scale = std::clamp(camera.zoom * fit_scale, min_scale, stage.max_scale);
  } else if (camera.focus == Focus::block && stage.block) {
    p.target = stage.block->centre();
    p.scale = 0.85 * scale_to_fit(p, stage.block->size(), stage);
  } else if (camera.focus == Focus::thread && stage.thread) {
    p.target = stage.thread->centre();
    p.scale = 0.4 * stage.max_scale;
  }
  return {.area = stage.area,
          .projection = p,
          .extent = stage.extent,
          .cut = stage.cut,
          .fit_scale = fit_scale,
          .min_scale = min_scale,
          .max_scale = stage.max_scale,
          .orbits = stage.upright != Upright::flat};
}

bool share_scale(Page& page, const Camera& camera, Stage& stage) {
  constexpr double most_shrinking = 12;
  if (camera.focus == Focus::thread) return true;
  const Viewport alone = frame(camera, stage);
  const double own = camera.focus == Focus::free ? alone.fit_scale : alone.projection.scale;
  const std::string kind = stage.upright == Upright::flat ? "flat" : "3D";
  const double least = page.least(kind + " scale", own);
  // What the larger figure has lost, which both need to know.
  if (page.most(kind + " shrinking", own / least) > most_shrinking) return false;
  stage.shrink *= least / own;
  return true;
}

void pan(Camera& camera, const Viewport& viewport, glm::vec2 by) {
  const Projection& p = viewport.projection;
  set_view(camera, viewport, p.unproject(p.centre - glm::dvec2(by)), p.scale);
}

void zoom(Camera& camera, const Viewport& viewport, double factor, glm::vec2 point,
          const std::optional<glm::dvec3>& surface) {
  Projection p = viewport.projection;
  const double scale = std::clamp(p.scale * factor, viewport.min_scale, viewport.max_scale);
  const bool close_up = viewport.orbits && surface && scale > 2 * viewport.fit_scale;
  p.target = close_up ? *surface : p.unproject(point);
  p.scale = scale;
  set_view(camera, viewport, p.unproject(2.0 * p.centre - glm::dvec2(point)), scale);
  if (factor < 1 && scale <= viewport.min_scale * 2) camera.focus = Focus::grid;
}

void orbit(Camera& camera, glm::dvec2 degrees) {
  camera.yaw = std::remainder(camera.yaw - degrees.x, 360);
  camera.pitch = std::clamp(camera.pitch + degrees.y, -90.0, 90.0);
}

void release(Camera& camera, const Viewport& viewport) {
  if (camera.focus == Focus::block || camera.focus == Focus::thread) pan(camera, viewport, {0, 0});
}

}  // namespace dim3viz
