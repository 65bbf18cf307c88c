#include "figure/lattice.h"

#include <cmath>

namespace dim3viz {

unsigned Level::nearest(double position) const {
  const double child = std::floor((position - offset + (pitch - size) / 2) / pitch);
  return static_cast<unsigned>(std::clamp(child, 0.0, count - 1.0));
}

double Ruler::start(const Address& address, Depth depth) const {
  double position = 0;
  for (std::size_t d = 0; d <= depth; ++d) position += levels[d].start(address[d]);
  return position;
}

Address Ruler::nearest(double position) const {
  Address address{};
  for (std::size_t d = 0; d < levels.size(); ++d) {
    address[d] = levels[d].nearest(position);
    position -= levels[d].start(address[d]);
  }
  return address;
}

Lattice::Cell Lattice::cell_at(glm::vec2 point) const {
  const double x = rulers[0].to_position(point.x);
  const double y = rulers[1].to_position(point.y);
  if (x < 0 || y < 0 || x > rulers[0].extent() || y > rulers[1].extent()) return {};
  return cell(rulers[0].nearest(x), rulers[1].nearest(y));
}

Bounds Lattice::bounds(const Thread& thread, Depth depth) const {
  const Fold::Place outer = blocks.place_of(thread.block);
  const Fold::Place inner = threads.place_of(thread.thread);
  Bounds found;
  for (int axis = 0; axis < 2; ++axis) {
    const Ruler& ruler = rulers[axis];
    found.low[axis] = ruler.start(
        {outer.panel[axis], outer.cell[axis], inner.panel[axis], inner.cell[axis]}, depth);
    found.high[axis] = found.low[axis] + ruler.levels[depth].size;
  }
  return found;
}

Box Lattice::box(const Thread& thread, Depth depth, const Box& area) const {
  const Box limit = area.grown(area.size());
  const auto on_page = [&](glm::dvec3 position) {
    const glm::dvec2 point(rulers[0].to_point(position.x), rulers[1].to_point(position.y));
    return glm::vec2(clamp(point, glm::dvec2(limit.min), glm::dvec2(limit.max)));
  };
  const Bounds found = bounds(thread, depth);
  return {on_page(found.low), on_page(found.high)};
}

}  // namespace dim3viz
