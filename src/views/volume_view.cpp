#include "views/volume_view.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "launch/notation.h"
#include "views/box_axes.h"
#include "views/captions.h"
#include "views/colours.h"
#include "views/framing.h"
#include "views/legend.h"

namespace dim3viz {
namespace {

/// Far from every colour of the map.
Colour unreached_colour(ColourMap map) {
  return hex(map == ColourMap::inferno ? 0x1f6feb : 0xd7263d);
}

Bounds scaled(const Bounds& voxels, glm::dvec3 spacing) {
  return {voxels.low * spacing, voxels.high * spacing};
}

Bounds overlap(const Bounds& a, const Bounds& b) {
  return {max(a.low, b.low), min(a.high, b.high)};
}

bool has_room(const Bounds& bounds) { return all(lessThan(bounds.low, bounds.high)); }

/// The cut takes whole voxels from the sides that first face the camera: right, front and top.
Bounds after_cut(glm::dvec3 size, glm::dvec3 cut) {
  const glm::dvec3 removed = min(round(cut * size), size - 1.0);
  return {{0, removed.y, 0}, size - glm::dvec3(removed.x, 0, removed.z)};
}

/// A map without its darkest part, which lighting would leave black.
Ramp lit_ramp(ColourMap map) {
  const Ramp whole = ramp_of(map);
  Ramp part;
  for (unsigned i = 0; i < Ramp::size; ++i)
    part.stops[i] = whole.at(0.55F + 0.45F * static_cast<float>(i) / (Ramp::size - 1));
  return part;
}

VolumeLook look_of(const Subject& subject, const Style& style) {
  const Scene& scene = subject.scene;
  const double threshold =
      std::min(scene.volume.threshold.value_or(subject.volume->threshold), 0.999);
  return {.spacing = subject.volume->spacing,
          .shown = after_cut(subject.volume->voxels->size, scene.camera.cut),
          .colours = lit_ramp(scene.volume.colour_map),
          .threshold = static_cast<float>(threshold),
          .ceiling =
              static_cast<float>(std::max(subject.volume->ceiling, glm::mix(threshold, 1.0, 0.2))),
          .opacity = static_cast<float>(scene.volume.opacity),
          .launch = subject.launch,
          .mapping = scene.mapping,
          .tint = make_colouring(Quantity::block, subject.launch),
          .tint_strength = static_cast<float>(scene.volume.tint),
          .ruled = scene.volume.boundaries ? subject.launch.block : Dim3(0),
          .wall_colour = mix(style.surface, style.background, 0.45F),
          .rule_colour = mix(style.rule, style.surface, 0.35F),
          .unreached_colour = unreached_colour(scene.volume.colour_map)};
}

std::string summary(const Subject& subject, const Data& data) {
  const Count idle = coverage(subject.launch, data).idle_threads;
  return fmt::format(
      "{} voxels under {} of {}; {}.", shape(data.size), counted(subject.launch.blocks(), "block"),
      counted(subject.launch.threads_per_block(), "thread"),
      idle == 0 ? "every thread has work" : counted(idle, "thread") + " past the edge");
}

std::array<BoxAxis, 3> axes_of(const VolumeLook& look, glm::dvec3 pitch, glm::dvec3 start,
                               Dim3 count, std::string_view variable) {
  std::array<BoxAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    axes[a] = {fmt::format("{}.{}", variable, axis_name(a)),
               (start[a] + pitch[a] / 2) * look.spacing[a], pitch[a] * look.spacing[a], count[a]};
  }
  return axes;
}

void add_picture(Page& page, const Subject& subject, const VolumeLook& look, const Box& area) {
  add_box_edges(page, look.projection, scaled(look.shown, look.spacing), Edges::far,
                page.style().rule, 2.5F, area);
  page.add(VolumePicture{look, subject.volume->voxels}, area);
}

/// Which block it is and how many of its threads have a voxel, in two lines from `corner` down.
void add_block_caption(Page& page, const Subject& subject, Dim3 block, const Bounds& voxels,
                       glm::vec2 corner, const Box& area) {
  const Bounds working = overlap(voxels, {{0, 0, 0}, subject.volume->voxels->size});
  const Count busy = has_room(working) ? product(working.size()) : 0;
  const std::string remark = fmt::format("{} of {} on the data", grouped(busy),
                                         counted(subject.launch.threads_per_block(), "thread"));
  page.add_if_clear(
      placed("block " + tuple(block), corner, anchor::left, {18, Face::bold}, page.style().ink),
      area);
  page.add_if_clear(
      placed(remark, corner + glm::vec2(0, 22), anchor::left, {15}, page.style().muted), area);
}

/// The selected block, magnified in `area`, with a line to the hole that it leaves in `whole`.
void add_lifted_block(Page& page, const Subject& subject, const Thread& selected,
                      const VolumeLook& whole, const Box& whole_area, const Box& area) {
  const Style& style = page.style();
  VolumeLook look = whole;
  look.shown = std::exchange(look.hole, {});
  look.ruled = Dim3(1);
  look.opacity += 0.25F;  // Magnified, the same opacity would look like fog.
  const Bounds box = scaled(look.shown, look.spacing);
  Camera camera = subject.scene.camera;
  camera.focus = Focus::grid;
  const Box picture =
      area.grown(glm::vec2(0, -std::max(40.0F, (area.size().y - area.size().x) / 2)));
  look.projection = frame(camera, {.area = picture,
                                   .margin = {48, 36},
                                   .upright = Upright::z_up,
                                   .extent = box.size(),
                                   .shown = box})
                        .projection;

  if (has_room(overlap(look.shown, whole.shown))) {
    add_box_edges(page, whole.projection, box, Edges::all, style.background, 4, whole_area);
    add_box_edges(page, whole.projection, box, Edges::all, style.ink, 2, whole_area);
    if (const glm::vec2 from = whole.projection.project(box.centre()); whole_area.contains(from)) {
      page.add(Path{{from, picture.min + glm::vec2(0, -26), picture.min + glm::vec2(8, -26)},
                    style.ink,
                    1.5F});
    }
  }
  add_block_caption(page, subject, selected.block, look.shown, picture.min + glm::vec2(14, -26),
                    area);
  add_picture(page, subject, look, picture);
  const glm::dvec3 voxel = look.shown.low + glm::dvec3(selected.thread);
  add_box_edges(page, look.projection, scaled({voxel, voxel + 1.0}, look.spacing), Edges::all,
                style.ink, 1.5F, picture);
  add_box_axes(page, look.projection, box,
               axes_of(look, glm::dvec3(1), look.shown.low, subject.launch.block, "threadIdx"),
               area.grown(glm::vec2(16, 0)));
}

void fill_legend(Legend& legend, const Subject& subject, const Data& data, const VolumeLook& look) {
  if (coverage(subject.launch, data).uncovered_elements > 0)
    legend.add_stripes(look.unreached_colour, "no thread");
  if (look.tint_strength > 0) legend.add_colouring(look.tint, subject.launch);
  if (look.tint_strength < 1) {
    const auto value = [&](double fraction) {
      const double v = subject.volume->value_at(fraction);
      return std::abs(v) >= 100 && std::abs(v) < 1e7 ? fmt::format("{:.0f}", v)
                                                     : fmt::format("{:.3g}", v);
    };
    legend.add_ramp("Value", look.colours, value(look.threshold),
                    value(look.ceiling) + (look.ceiling < 1 ? " and up" : ""));
  }
  if (look.ruled.x > 0) legend.add_note("Lines: block boundaries");
}

}  // namespace

Viewport volume_view(Page& page, const Subject& subject) {
  const Launch& launch = subject.launch;
  const Data data{subject.volume->voxels->size, subject.scene.mapping};

  const std::string name = shortened(subject.volume->name, {18, Face::bold}, 260);
  add_heading(page, subject, name + ": " + launch_title(subject), summary(subject, data));
  if (subject.selected) add_formulas(page, subject);
  Legend legend(page);
  const Box inset = page.take_right(subject.selected ? 0.343F * page.remaining().size().x : 0);

  VolumeLook look = look_of(subject, page.style());
  Stage stage{.area = page.remaining(),
              .margin = {56, 22},
              .upright = Upright::z_up,
              .extent = glm::dvec3(data.size) * look.spacing,
              .shown = scaled(look.shown, look.spacing),
              .cut = subject.scene.camera.cut,
              .max_scale = 150};
  if (subject.selected) {
    // All blocks past the data look alike, and a float could not place a distant one.
    const Dim3 block = min(subject.selected->block, covering_grid(data.size, launch.block));
    const glm::dvec3 first = glm::dvec3(block) * glm::dvec3(launch.block);
    look.hole = {first, first + glm::dvec3(launch.block)};
  }
  const Viewport viewport = frame(subject.scene.camera, stage);
  look.projection = viewport.projection;

  page.locate_element = [p = look.projection, spacing = look.spacing](Size3 voxel) {
    return glm::vec2(p.project((glm::dvec3(voxel) + 0.5) * spacing));
  };
  add_picture(page, subject, look, stage.area);
  if (coverage(launch, data).uncovered_elements > 0) {
    if (const Bounds reached = overlap(look.shown, {{0, 0, 0}, launch.reach()});
        has_room(reached)) {
      add_box_edges(page, look.projection, scaled(reached, look.spacing), Edges::all,
                    page.style().muted, 1.5F, stage.area);
    }
  }
  add_box_axes(page, look.projection, stage.shown,
               axes_of(look, launch.block, {0, 0, 0}, launch.grid, "blockIdx"),
               stage.area.grown(glm::vec2(16, 8)));
  if (subject.selected) add_lifted_block(page, subject, *subject.selected, look, stage.area, inset);
  fill_legend(legend, subject, data, look);
  return viewport;
}

}  // namespace dim3viz
