#include "figure/crop.h"

#include <algorithm>
#include <limits>

namespace dim3viz {
namespace {

Box cut_off(glm::dvec2 low, glm::dvec2 high, const Box& clip) {
  return {max(low, glm::dvec2(clip.min)), min(high, glm::dvec2(clip.max))};
}

Box extent_of(const Rect& rect, const Box& /*clip*/) { return rect.box.grown(rect.stroke / 2); }

Box extent_of(const Path& path, const Box& /*clip*/) {
  if (path.points.empty()) return {};
  Box box{path.points.front(), path.points.front()};
  for (const glm::vec2 point : path.points) box = box.with({point, point});
  return box.grown(path.width / 2);
}

Box extent_of(const Text& text, const Box& /*clip*/) {
  // Accents and descenders reach past the capitals.
  const float reach = 0.22F * text.font.size;
  return text.box().grown(text.upward ? glm::vec2(reach, 0) : glm::vec2(0, reach));
}

Box extent_of(const Mosaic& mosaic, const Box& /*clip*/) { return mosaic.box; }

Box extent_of(const Lattice& lattice, const Box& clip) {
  const auto& [x, y] = lattice.rulers;
  return cut_off({x.to_point(0), y.to_point(0)}, {x.to_point(x.extent()), y.to_point(y.extent())},
                 clip);
}

Box extent_of(const Solid& solid, const Box& clip) {
  return box_around(solid.projection, solid.hull, clip);
}

Box extent_of(const VolumePicture& picture, const Box& clip) {
  const VolumeLook& look = picture.look;
  return box_around(look.projection,
                    {look.shown.low * look.spacing, look.shown.high * look.spacing}, clip);
}

void shift(Rect& rect, glm::vec2 by) { rect.box = rect.box.moved(by); }
void shift(Text& text, glm::vec2 by) { text.pen += by; }
void shift(Solid& solid, glm::vec2 by) { solid.projection.centre += by; }
void shift(VolumePicture& picture, glm::vec2 by) { picture.look.projection.centre += by; }

void shift(Path& path, glm::vec2 by) {
  for (glm::vec2& point : path.points) point += by;
}

void shift(Lattice& lattice, glm::vec2 by) {
  lattice.rulers[0].centre += by.x;
  lattice.rulers[1].centre += by.y;
}

template <class Result>
void shift(std::function<Result(glm::vec2)>& at, glm::vec2 by) {
  if (at) at = [before = std::move(at), by](glm::vec2 point) { return before(point - by); };
}

void shift(Mosaic& mosaic, glm::vec2 by) {
  mosaic.box = mosaic.box.moved(by);
  shift(mosaic.element_at, by);
}

/// Moves each thing in the figure by what `distance_for` gives for its box.
template <class Distance>
void shift_each(Figure& figure, const Distance& distance_for) {
  for (Figure::Item& item : figure.items) {
    const glm::vec2 by = distance_for(box_around(item));
    std::visit([&](auto& primitive) { shift(primitive, by); }, item.primitive);
    item.clip = item.clip.moved(by);
  }
  for (Link& link : figure.links) {
    const glm::vec2 by = distance_for(link.box);
    link.box = link.box.moved(by);
    shift(link.at, by);
  }
  for (WordsPlace& place : figure.words) place.box = place.box.moved(distance_for(place.box));
}

enum CropPart : std::uint8_t { picture_part, upper_part, lower_part };

CropPart part_of(const Box& box, const Figure& figure) {
  const auto holds = [&](const Box& aside) {
    // The picture's own edge can touch the strip.
    return aside.grown(4).contains(box) && aside.grown(glm::vec2(0, -5)).contains(box.centre());
  };
  const auto aside = std::ranges::find_if(figure.asides, holds);
  if (aside == figure.asides.end()) return picture_part;
  return aside->centre().y < figure.size.y / 2 ? upper_part : lower_part;
}

Box joined(const Box& a, const Box& b) {
  if (a.empty()) return b;
  return b.empty() ? a : a.with(b);
}

}  // namespace

Box box_around(const Projection& projection, const Bounds& bounds, const Box& clip) {
  glm::dvec2 low(std::numeric_limits<double>::max()), high = -low;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const glm::dvec2 point = projection.project(bounds.corner(corner));
    low = min(low, point);
    high = max(high, point);
  }
  return cut_off(low, high, clip);
}

Box box_around(const Figure::Item& item) {
  const auto extent = [&](const auto& primitive) { return extent_of(primitive, item.clip); };
  return std::visit(extent, item.primitive).within(item.clip);
}

void cut_to(Figure& figure, glm::vec2 corner, glm::vec2 size) {
  shift_each(figure, [&](const Box&) { return -corner; });
  for (Box& aside : figure.asides) aside = aside.moved(-corner);
  figure.viewport.area = figure.viewport.area.moved(-corner);
  figure.viewport.projection.centre -= corner;
  figure.size = size;
}

void Crop::include(const Figure& figure) {
  for (const Figure::Item& item : figure.items) {
    const Box box = box_around(item);
    Box& part = parts_.at(part_of(box, figure));
    part = joined(part, box);
  }
}

Box Crop::close_up(Figure& figure) const {
  constexpr float gap = 14, margin = 6;
  const Box& picture = parts_[picture_part];
  std::array<glm::vec2, 3> moves{};
  Box all = picture;
  for (const CropPart part : {upper_part, lower_part}) {
    const Box& words = parts_.at(part);
    glm::vec2& by = moves.at(part);
    if (!picture.empty()) {
      // Level with the picture's left side, or centred on a picture that is narrower.
      by.x = std::min(picture.min.x - words.min.x, picture.centre().x - words.centre().x);
      by.y = part == upper_part ? std::max(0.0F, picture.min.y - gap - words.max.y)
                                : std::min(0.0F, picture.max.y + gap - words.min.y);
    }
    all = joined(all, words.moved(by));
  }
  shift_each(figure, [&](const Box& box) { return moves.at(part_of(box, figure)); });
  figure.asides.clear();
  return all.empty() ? Box{{0, 0}, figure.size} : all.grown(margin);
}

}  // namespace dim3viz
