#include "views/volume/photo_result.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "subject/explanation.h"
#include "views/parts/colours.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"
#include "views/volume/look.h"

namespace dim3viz {
namespace {

constexpr Colour unwritten_colour = hex(0xd7263d), photo_halo_colour = hex(0x56b4e9);

/// Where the photo's pixels are on the page.
struct PixelPlace {
  Box clip;
  glm::dvec2 origin{0};
  double scale = 1;

  glm::vec2 point_of(glm::dvec2 pixel) const { return origin + pixel * scale; }
  glm::dvec2 pixel_at(glm::vec2 point) const { return (glm::dvec2(point) - origin) / scale; }
  Box box_of(glm::dvec2 low, glm::dvec2 high) const { return {point_of(low), point_of(high)}; }
};

/// Shows the pixels from `low` to `high` in the middle of `area`.
PixelPlace place_pixels(const Box& area, glm::dvec2 low, glm::dvec2 high, glm::dvec2 size) {
  const glm::dvec2 fits = glm::dvec2(max(area.size(), 1.0F)) / (high - low);
  PixelPlace place{.scale = std::min(fits.x, fits.y)};
  place.origin = glm::dvec2(area.centre()) - (low + high) / 2.0 * place.scale;
  place.clip = area.within(place.box_of({0, 0}, size));
  return place;
}

/// The part in sight of the level whose pixels are about half a unit or more.
void add_pixels(Page& page, const Photo& photo, const PixelPlace& place) {
  std::size_t number = 0;
  double step = 1;
  for (; number + 1 < photo.levels.size() && step * place.scale < 0.4; ++number) step *= 2;
  const Photo::Level& level = photo.levels[number];
  const glm::ivec2 low = max(floor(place.pixel_at(place.clip.min) / step), 0.0),
                   high = min(ceil(place.pixel_at(place.clip.max) / step), glm::dvec2(level.size));
  if (!all(lessThan(low, high))) return;
  Mosaic mosaic{.box = place.box_of(glm::dvec2(low) * step, glm::dvec2(high) * step),
                .size = high - low,
                .is_photo = place.scale < 6};
  for (int y = low.y; y < high.y; ++y) {
    const auto row = level.pixels.begin() + static_cast<std::ptrdiff_t>(y) * level.size.x;
    mosaic.cells.insert(mosaic.cells.end(), row + low.x, row + high.x);
  }
  page.add(std::move(mosaic), place.clip);
}

/// Stripes where no thread writes, and each block's colour.
void add_writers(Page& page, const Subject& subject, const PixelPlace& place) {
  const KernelResult& result = *subject.result;
  const auto tint = static_cast<float>(subject.scene.volume.tint);
  if (!result.division.is_known() || (result.division.unwritten == 0 && tint == 0)) return;
  const Colouring colouring = make_colouring(Quantity::block, result.launch);
  Mosaic mosaic{
      .box = place.clip, .size = max(glm::ivec2(place.clip.size() / 1.5F), 1), .is_photo = true};
  const glm::dvec2 last(result.size - Size3(1));
  for (int y = 0; y < mosaic.size.y; ++y) {
    for (int x = 0; x < mosaic.size.x; ++x) {
      // The outermost cells take the outermost pixels, where a border may be left out.
      const glm::vec2 part = glm::vec2(x, y) / glm::vec2(max(mosaic.size - 1, 1));
      const glm::dvec2 pixel = place.pixel_at(place.clip.min + part * place.clip.size());
      const auto writer =
          result.division.writer(result.launch, Size3(clamp(pixel, glm::dvec2(0), last), 0));
      const Colour stripe = (x + y) % 8 < 5 ? unwritten_colour : Colour(0.95F);
      mosaic.cells.push_back(glm::packUnorm4x8(
          writer ? glm::vec4(colouring.of(*writer), 0.8F * tint) : glm::vec4(stripe, 0.85F)));
    }
  }
  page.add(std::move(mosaic), place.clip);
}

/// Returns false if they would hide the photo.
bool add_block_lines(Page& page, const KernelResult& result, const PixelPlace& place) {
  if (!result.division.boxes) return false;
  const Assignment assignment(result.launch, *result.division.boxes);
  const glm::dvec2 tile(assignment.tile());
  if (std::min(tile.x, tile.y) * place.scale < 7) return false;
  const Box reached = assignment.mapping == Mapping::grid_stride
                          ? place.clip
                          : place.clip.within(place.box_of({0, 0}, glm::dvec2(assignment.reach())));
  for (int axis = 0; axis < 2 && !reached.empty(); ++axis) {
    const double first = std::max(std::ceil(place.pixel_at(reached.min)[axis] / tile[axis]), 1.0);
    const auto count =
        static_cast<int>(place.pixel_at(reached.max)[axis] / tile[axis] - first + 1.001);
    for (int i = 0; i < count; ++i) {
      Box line = reached;
      line.min[axis] = place.point_of(tile * (first + i))[axis] - 0.5F;
      line.max[axis] = line.min[axis] + 1;
      page.add(Rect{.box = line, .colour = Colour(1), .opacity = 0.45F}, place.clip);
    }
  }
  return true;
}

void offer_pixels(Page& page, const KernelResult& result, const PixelPlace& place, bool zooms) {
  const glm::dvec2 size(result.size);
  page.add_link({place.clip, [=](glm::vec2 point) {
                   const glm::dvec2 at = place.pixel_at(point);
                   const Size3 pixel(clamp(at, glm::dvec2(0), size - 1.0), 0);
                   Link::Target target{
                       fmt::format("Pixel {}. Click to see who wrote it.", tuple(pixel, 2)),
                       {{"element", join(pixel, 3, ",")}}};
                   if (zooms) target.place = glm::dvec3(at / size, 0.5);
                   return target;
                 }});
}

void mark_pixel(Page& page, const PixelPlace& place, Size3 pixel) {
  const Box box = place.box_of(glm::dvec2(pixel), glm::dvec2(pixel) + 1.0);
  page.add_highlight(box.grown(max(glm::vec2(0), 4.0F - box.size() / 2.0F)), 2.5F,
                     place.clip.grown(6));
}

void add_magnified_block(Page& page, const Subject& subject, Box area) {
  const KernelResult& result = *subject.result;
  const Explanation& told = *subject.explanation;
  const Style& style = page.style();
  Paragraph words(area.size().x);
  words.append("block " + tuple(subject.selected->block, result.launch.dimensions()),
               {18, Face::bold}, style.ink);
  words.append(fmt::format("It writes {} and reads {}.", counted(told.points_written, "pixel"),
                           grouped(told.points_read)),
               {15}, style.muted);
  const float spare = std::max(0.0F, area.size().y - area.size().x - words.height() - 8);
  area = area.grown(glm::vec2(0, -spare / 2));
  words.add_to(page, area.min);
  area.min.y += words.height() + 8;

  // Of a block that is long or scattered, only the part around the pixel.
  constexpr double furthest = 24;
  const glm::dvec2 size(result.size), halo(told.halo), centre(told.point.value_or(told.low));
  const glm::dvec2 low = max(max(glm::dvec2(told.low) - halo, centre - furthest), 0.0),
                   high = min(min(glm::dvec2(told.high) + halo, centre + furthest), size);
  PixelPlace place = place_pixels(area, low, high, size);
  place.clip = place.box_of(low, high);
  add_pixels(page, *result.photo, place);
  const Box own = place.box_of(glm::dvec2(told.low), glm::dvec2(told.high)).within(place.clip),
            all = place.clip;
  for (const Box& strip : {Box{all.min, {all.max.x, own.min.y}},
                           {{all.min.x, own.max.y}, all.max},
                           {{all.min.x, own.min.y}, {own.min.x, own.max.y}},
                           {{own.max.x, own.min.y}, {all.max.x, own.max.y}}}) {
    if (!strip.empty()) page.add(Rect{.box = strip, .colour = photo_halo_colour, .opacity = 0.65F});
  }
  page.add_highlight(own, 2, all.grown(3));
  for (const Explanation::Source& source : told.sources) {
    if (!source.point || !all.contains(place.point_of(glm::dvec2(*source.point) + 0.5))) continue;
    const glm::vec2 at = place.point_of(glm::dvec2(*source.point) + 0.5);
    const float radius = std::min(static_cast<float>(0.22 * place.scale), 5.0F);
    page.add(Rect{.box = Box{at, at}.grown(radius + 1), .colour = Colour(0), .radius = radius + 1});
    page.add(Rect{.box = Box{at, at}.grown(radius), .colour = Colour(1), .radius = radius});
  }
  if (told.point) mark_pixel(page, place, *told.point);
  offer_pixels(page, result, place, false);
}

}  // namespace

Viewport add_photo_result(Page& page, const Subject& subject) {
  const KernelResult& result = *subject.result;
  const Explanation* told = subject.explanation.get();
  const bool lifts = told != nullptr && told->points_written > 0;
  Legend legend(page, 34);
  page.line_up();
  if (lifts) {
    add_magnified_block(page, subject, take_inset(page));
    page.narrow() ? page.take_bottom(8) : page.take_right(20);
  }

  const Camera& camera = subject.scene.camera;
  const glm::dvec2 size(result.photo->size());
  glm::dvec2 centre(0.5), half(0.5);
  if (camera.focus == Focus::free) {
    half /= std::clamp(camera.zoom, 1.0, std::max({size.x / 4, size.y / 4, 1.0}));
    centre = clamp(glm::dvec2(camera.centre), half, 1.0 - half);
  }
  const Box area = page.remaining();
  const PixelPlace place =
      place_pixels(area.grown(-2), (centre - half) * size, (centre + half) * size, size);
  add_pixels(page, *result.photo, place);
  add_writers(page, subject, place);
  const bool ruled = subject.scene.volume.boundaries && add_block_lines(page, result, place);
  page.add(Rect{.box = place.clip, .colour = page.style().rule, .stroke = 1});
  if (lifts)
    page.add_highlight(place.box_of(glm::dvec2(told->low), glm::dvec2(told->high)), 2.5F,
                       place.clip.grown(3));
  if (told != nullptr && told->point && (!lifts || place.scale > 4))
    mark_pixel(page, place, *told->point);
  offer_pixels(page, result, place, true);
  page.locate_element = [place](Size3 pixel) -> std::optional<glm::vec2> {
    const glm::vec2 at = place.point_of(glm::dvec2(pixel) + 0.5);
    return place.clip.contains(at) ? std::optional(at) : std::nullopt;
  };

  if (result.division.unwritten > 0) legend.add_stripes(unwritten_colour, "no thread writes it");
  if (lifts && told->halo != Dim3(0)) legend.add_swatch(photo_halo_colour, "halo");
  if (lifts && told->source_count > 0) legend.add_note("Dots: the pixel's inputs");
  if (ruled) legend.add_note("Lines: block boundaries");
  if (!ruled && result.division.boxes && subject.scene.volume.boundaries)
    legend.add_note("Zoom in to see the blocks.");
  return fixed_viewport(area);
}

}  // namespace dim3viz
