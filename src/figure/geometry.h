#pragma once

// Figures are measured in units that scale with the picture: one unit is a pixel at 1280 x 720.
// x runs right and y down.

#include <glm/glm.hpp>

namespace dim3viz {

struct Box {
  glm::vec2 min{0};
  glm::vec2 max{0};

  glm::vec2 size() const { return max - min; }
  glm::vec2 centre() const { return (min + max) / 2.0F; }
  Box grown(glm::vec2 by) const { return {min - by, max + by}; }
  Box grown(float by) const { return grown(glm::vec2(by)); }
  Box within(const Box& other) const {
    return {glm::max(min, other.min), glm::min(max, other.max)};
  }
  /// The smallest box around both.
  Box with(const Box& other) const { return {glm::min(min, other.min), glm::max(max, other.max)}; }
  Box moved(glm::vec2 by) const { return {min + by, max + by}; }
  bool empty() const { return !all(lessThan(min, max)); }
  bool overlaps(const Box& other) const { return !within(other).empty(); }
  bool contains(glm::vec2 p) const {
    return all(greaterThanEqual(p, min)) && all(lessThanEqual(p, max));
  }
  bool operator==(const Box&) const = default;
  bool contains(const Box& other) const { return contains(other.min) && contains(other.max); }
};

/// A box in a model's own coordinates.
struct Bounds {
  glm::dvec3 low{0};
  glm::dvec3 high{0};

  glm::dvec3 size() const { return high - low; }
  glm::dvec3 centre() const { return (low + high) / 2.0; }

  /// Bit `axis` of `bits` picks the high side.
  glm::dvec3 corner(unsigned bits) const {
    return mix(low, high, glm::bvec3(bits & 1U, bits & 2U, bits & 4U));
  }
};

/// An orthographic camera. Cells keep their size with depth, so edges stay parallel as in a
/// textbook, and one level of detail suits the whole picture.
struct Projection {
  glm::dvec3 target{0};  ///< The model point shown at `centre`.
  glm::dvec3 right{1, 0, 0};
  glm::dvec3 down{0, 1, 0};
  glm::dvec3 forward{0, 0, 1};
  glm::dvec2 centre{0};
  double scale = 1;  ///< Figure units per model unit.

  glm::dvec2 project(glm::dvec3 point) const {
    return centre + glm::dvec2(dot(point - target, right), dot(point - target, down)) * scale;
  }

  /// The model point at the target's depth that is shown at `point`.
  glm::dvec3 unproject(glm::dvec2 point) const {
    const glm::dvec2 offset = (point - centre) * (1 / scale);
    return target + (right * offset.x + down * offset.y);
  }
};

}  // namespace dim3viz
