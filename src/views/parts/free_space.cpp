#include "views/parts/free_space.h"

#include <algorithm>

#include "figure/crop.h"

namespace dim3viz {
namespace {

constexpr float map_cell = 3;

/// Calls `visit` at points that are about a cell apart.
template <class Visit>
void along_line(glm::vec2 from, glm::vec2 to, const Visit& visit) {
  const auto steps = static_cast<int>(std::min(distance(from, to) / map_cell, 2000.0F)) + 1;
  for (int i = 0; i <= steps; ++i)
    visit(mix(from, to, static_cast<float>(i) / static_cast<float>(steps)));
}

}  // namespace

FreeSpace::FreeSpace(const Figure& figure, const Box& area)
    : area_(area),
      size_(max(glm::ivec2(area.size() / map_cell), 0) + 1),
      cells_(index_of(size_) + 1),
      sums_(cells_.size()) {
  for (const Box& aside : figure.asides) mark(aside, Ink::picture);
  for (const Figure::Item& item : figure.items) mark(item);
  for (int y = 0; y < size_.y; ++y) {
    for (int x = 0, in_row = 0; x < size_.x; ++x) {
      in_row += cells_[index_of({x, y})] == Ink::none ? 0 : 1;
      sums_[index_of({x + 1, y + 1})] = sums_[index_of({x + 1, y})] + in_row;
    }
  }
}

glm::ivec2 FreeSpace::cell_at(glm::vec2 point) const {
  return clamp((point - area_.min) / map_cell, glm::vec2(0), glm::vec2(size_ - 1));
}

std::size_t FreeSpace::index_of(glm::ivec2 cell) const {
  return static_cast<std::size_t>(cell.y) * (size_.x + 1) + cell.x;
}

void FreeSpace::mark(const Box& box, Ink ink) {
  if (!box.overlaps(area_)) return;
  const glm::ivec2 first = cell_at(box.min), last = cell_at(box.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) cells_[index_of({x, y})] = ink;
  }
}

void FreeSpace::mark_line(glm::vec2 from, glm::vec2 to, const Box& clip) {
  along_line(from, to,
             [&](glm::vec2 point) { mark(Box{point, point}.grown(1).within(clip), Ink::picture); });
}

/// A box in 3D covers a hexagon, whose sides are parallel to its edges.
void FreeSpace::mark_model(const Projection& p, const Bounds& bounds, const Box& box) {
  const glm::dvec2 centre = p.project(bounds.centre());
  std::array<glm::dvec2, 3> normals{};
  glm::dvec3 reach{0};
  for (int a = 0; a < 3; ++a) {
    normals.at(a) = {-p.down[a], p.right[a]};
    reach[a] = dot(abs(p.right * normals.at(a).x + p.down * normals.at(a).y), bounds.size()) *
                   p.scale / 2 +
               map_cell;
  }
  const glm::ivec2 first = cell_at(box.min), last = cell_at(box.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const glm::dvec2 at = glm::dvec2(area_.min + (glm::vec2(x, y) + 0.5F) * map_cell) - centre;
      const glm::dvec3 away(dot(at, normals[0]), dot(at, normals[1]), dot(at, normals[2]));
      if (all(lessThanEqual(abs(away), reach))) cells_[index_of({x, y})] = Ink::picture;
    }
  }
}

void FreeSpace::mark(const Figure::Item& item) {
  const Box box = box_around(item);
  if (!box.overlaps(area_)) return;
  if (const auto* path = std::get_if<Path>(&item.primitive)) {
    for (std::size_t i = 1; i < path->points.size(); ++i)
      mark_line(path->points[i - 1], path->points[i], item.clip);
  } else if (const auto* solid = std::get_if<Solid>(&item.primitive)) {
    mark_model(solid->projection, solid->hull, box);
  } else if (const auto* volume = std::get_if<VolumePicture>(&item.primitive)) {
    const VolumeLook& look = volume->look;
    mark_model(look.projection, {look.shown.low * look.spacing, look.shown.high * look.spacing},
               box);
  } else {
    mark(box, std::holds_alternative<Text>(item.primitive) ? Ink::words : Ink::picture);
  }
}

int FreeSpace::covered(const Box& box) const {
  const glm::ivec2 first = cell_at(box.min), end = cell_at(box.max) + 1;
  return sums_[index_of(end)] - sums_[index_of({first.x, end.y})] -
         sums_[index_of({end.x, first.y})] + sums_[index_of(first)];
}

float FreeSpace::through_words(glm::vec2 from, glm::vec2 to) const {
  float length = 0;
  along_line(from, to, [&](glm::vec2 point) {
    if (cells_[index_of(cell_at(point))] == Ink::words) length += map_cell;
  });
  return length;
}

}  // namespace dim3viz
