#include "views/volume/slices.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "subject/live_readings.h"
#include "views/volume/buried.h"
#include "views/volume/look.h"
#include "views/volume/orientation.h"

namespace dim3viz {
namespace {

/// Around a slice: for its axes to the left and below, and its title above.
constexpr glm::vec2 margin_before{64, 28}, margin_after{10, 48};

/// The model's axes, signed, that lie closest to the right, away and up.
std::array<glm::dvec3, 3> nearest_axes(glm::dmat3 axes) {
  std::array<glm::dvec3, 3> found{};
  // The closest pair first, so that an axis at 45 degrees is not taken twice.
  for (int round = 0; round < 3; ++round) {
    const auto closeness = [&](int a) { return std::abs(axes[a][main_axis(axes[a])]); };
    const int axis = std::ranges::max({0, 1, 2}, {}, closeness), way = main_axis(axes[axis]);
    found[way][axis] = axes[axis][way] < 0 ? -1 : 1;
    axes[axis] = {0, 0, 0};
    for (int a = 0; a < 3; ++a) axes[a][way] = 0;
  }
  return found;
}

/// From below, from the front and from the side, as radiologists hang them.
std::array<Projection, 3> planes_of(const LoadedVolume& volume) {
  const auto [right, away, up] = nearest_axes(volume.axes);
  return {Projection{.right = right, .down = away, .forward = up},
          Projection{.right = right, .down = -up, .forward = away},
          Projection{.right = away, .down = -up, .forward = -right}};
}

glm::vec2 size_on(const Projection& plane, glm::dvec3 extent) {
  return {dot(abs(plane.right), extent), dot(abs(plane.down), extent)};
}

struct Arrangement {
  float scale = 0;
  std::array<Box, 3> boxes;
};

/// The slices at one scale, in rows of `columns`, in the middle of `area`.
Arrangement arrange(const std::array<glm::vec2, 3>& sizes, int columns, const Box& area) {
  const glm::ivec2 cells(columns, ceil_div(3, columns));
  std::array<glm::vec2, 3> largest{};  // The width of each column, and the height of each row.
  for (int i = 0; i < 3; ++i) {
    largest[i % columns].x = std::max(largest[i % columns].x, sizes[i].x);
    largest[i / columns].y = std::max(largest[i / columns].y, sizes[i].y);
  }
  const glm::vec2 total = largest[0] + largest[1] + largest[2];
  const glm::vec2 margin = margin_before + margin_after;
  const glm::vec2 fits = (area.size() - margin * glm::vec2(cells)) / total;
  Arrangement made{.scale = std::max(std::min(fits.x, fits.y), 1e-6F)};
  const glm::vec2 corner = area.centre() - (total * made.scale + margin * glm::vec2(cells)) / 2.0F;
  for (int i = 0; i < 3; ++i) {
    glm::vec2 at = corner + margin_before;
    for (int x = 0; x < i % columns; ++x) at.x += largest[x].x * made.scale + margin.x;
    for (int y = 0; y < i / columns; ++y) at.y += largest[y].y * made.scale + margin.y;
    made.boxes[i] = {at, at + sizes[i] * made.scale};
  }
  return made;
}

void add_read_out(Page& page, const Subject& subject, const VolumeLook& look, Dim3 voxel) {
  const auto [thread, taken] = look.owners.taker(voxel);
  const std::string value =
      fmt::format("voxel {} = {}", tuple(voxel), subject.volume->reading(voxel));
  const std::string taker = taken ? fmt::format("taken by thread {} of block {}",
                                                tuple(thread.thread), tuple(thread.block))
                                  : (look.owners.known() ? "no thread reaches it" : "");
  constexpr Font strong{18, Face::bold}, plain{18};
  const float most = page.remaining().size().x - 28, indent = width(value, strong) + 16;
  const bool one_line = indent + width(taker, plain) <= most;
  const Box card = page.take_bottom(one_line ? 36 : 60);
  const glm::vec2 pen = card.min + glm::vec2(14, 18);
  page.add(Rect{.box = card, .colour = page.style().surface, .radius = 8});
  page.add(placed(shortened(value, strong, most), pen, anchor::left, strong, page.style().ink));
  page.add(placed(shortened(taker, plain, most),
                  pen + (one_line ? glm::vec2(indent, 0) : glm::vec2(0, 24)), anchor::left, plain,
                  page.style().muted));
  page.take_bottom(6);
}

/// Four arms, which leave the voxel itself in view.
void add_cross_hair(Page& page, glm::vec2 at, glm::vec2 voxel_size, Colour colour, const Box& box) {
  for (const glm::vec2 way : {glm::vec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
    const std::vector<glm::vec2> arm{at + way * (voxel_size / 2.0F + 5.0F), at + way * box.size()};
    page.add(Path{arm, Colour(0), 3}, box);
    page.add(Path{arm, colour, 1.8F}, box);
  }
}

void add_title(Page& page, const LoadedVolume& volume, const Projection& plane, Dim3 voxel,
               const Box& box) {
  const int axis = main_axis(plane.forward);
  const Box strip{box.min - glm::vec2(0, margin_before.y),
                  {box.max.x + margin_before.x, box.min.y}};
  page.add_if_clear(
      placed(fmt::format("{} = {}", axis_name(axis), voxel[axis]), box.min - glm::vec2(0, 14),
             anchor::left, {17, Face::bold}, page.style().ink),
      strip);
  if (!volume.oriented) return;
  const std::string sides = fmt::format("{} left, {} up", anatomical_letter(volume, -plane.right),
                                        anatomical_letter(volume, -plane.down));
  page.add_if_clear(
      placed(sides, {box.max.x, box.min.y - 14}, anchor::right, {15}, page.style().muted), strip);
}

void add_slice(Page& page, const Subject& subject, VolumePicture picture, const Box& box) {
  VolumeLook& look = picture.look;
  const Projection& plane = look.projection;
  const Dim3 voxel = slice_voxel(subject);
  const int axis = main_axis(plane.forward);
  look.shown.low[axis] = voxel[axis];
  look.shown.high[axis] = voxel[axis] + 1;
  page.add(picture, box.grown(1));
  page.add(Rect{.box = box, .colour = page.style().rule, .stroke = 1.5F});
  if (subject.selected && !look.ruled_by_block) {
    if (const Bounds block =
            overlap(block_bounds(look.owners, subject.selected->block), look.shown);
        has_room(block)) {
      const glm::vec2 a = plane.project(block.low * look.spacing);
      const glm::vec2 b = plane.project(block.high * look.spacing);
      page.add_highlight({min(a, b), max(a, b)}, 2, box.grown(2));
    }
  }
  add_cross_hair(page, plane.project((glm::dvec3(voxel) + 0.5) * look.spacing),
                 size_on(plane, look.spacing * plane.scale), look.halo_colour, box);
  add_title(page, *subject.volume, plane, voxel, box);
  add_box_axes(page, plane, scaled(look.shown, look.spacing), whole_axes(look),
               Box{box.min - margin_before, box.max + margin_after}.within(page.remaining()));
}

}  // namespace

Dim3 slice_voxel(const Subject& subject) {
  const Dim3 size = subject.volume->voxels->size;
  std::vector<Dim3> targets = callout_voxels(subject);
  if (subject.result && subject.scene.element) targets = {Dim3(*subject.scene.element)};
  return min(subject.scene.volume.slice.value_or(targets.empty() ? size / 2U : targets.front()),
             size - 1U);
}

Viewport add_slices(Page& page, const Subject& subject, VolumePicture picture) {
  VolumeLook& look = picture.look;
  if (!page.bare && !subject.explanation && !(subject.live && subject.live->is_ahead))
    add_read_out(page, subject, look, slice_voxel(subject));
  const glm::dvec3 extent = look.shown.high * look.spacing;
  std::array<Projection, 3> planes = planes_of(*subject.volume);
  const std::array sizes{size_on(planes[0], extent), size_on(planes[1], extent),
                         size_on(planes[2], extent)};
  const Box area = page.remaining();
  const Arrangement best =
      std::ranges::max({arrange(sizes, 3, area), arrange(sizes, 2, area), arrange(sizes, 1, area)},
                       {}, &Arrangement::scale);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    planes[i].target = extent / 2.0;
    planes[i].centre = best.boxes[i].centre();
    planes[i].scale = best.scale;
    look.projection = planes[i];
    add_slice(page, subject, picture, best.boxes[i]);
  }
  page.locate_element = [planes, spacing = look.spacing,
                         cut = slice_voxel(subject)](Size3 voxel) -> std::optional<glm::vec2> {
    for (const Projection& plane : planes) {
      if (const int axis = main_axis(plane.forward); voxel[axis] == cut[axis])
        return plane.project((glm::dvec3(voxel) + 0.5) * spacing);
    }
    return std::nullopt;
  };
  return {.area = area,
          .projection = planes[0],
          .extent = extent,
          .cut = subject.scene.camera.cut,
          .fit_scale = best.scale,
          .min_scale = best.scale,
          .max_scale = best.scale};
}

std::optional<int> slice_axis_at(const Figure& figure, glm::vec2 point) {
  for (const Figure::Item& item : figure.items) {
    const auto* picture = std::get_if<VolumePicture>(&item.primitive);
    if (picture != nullptr && picture->look.technique == Technique::slice &&
        item.clip.contains(point))
      return main_axis(picture->look.projection.forward);
  }
  return std::nullopt;
}

}  // namespace dim3viz
