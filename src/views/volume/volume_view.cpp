#include "views/volume/volume_view.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "subject/explanation.h"
#include "views/kernel/kernel_captions.h"
#include "views/mapping/mapping_code.h"
#include "views/parts/captions.h"
#include "views/volume/buried.h"
#include "views/volume/lifted_block.h"
#include "views/volume/live_chart.h"
#include "views/volume/look.h"
#include "views/volume/orientation.h"
#include "views/volume/photo_result.h"
#include "views/volume/slices.h"
#include "views/volume/step_captions.h"

namespace dim3viz {
namespace {

std::string volume_name(const Subject& subject) {
  std::string name = shortened(subject.volume->name, {18, Face::bold}, 260);
  if (subject.volume->frames == 1) return name;
  return fmt::format("{}, frame {}", name, subject.scene.source.frame);
}

void add_launch_heading(Page& page, const Subject& subject, const VolumeLook& look) {
  const Launch& launch = subject.launch;
  if (needs_of(subject.scene).run) {
    return add_kernel_heading(
        page, subject, std::nullopt,
        fmt::format("{} afterwards, {} elements", subject.volume->name, shape(subject.data->size)));
  }
  const Count idle = coverage(launch, *subject.data).idle_threads;
  std::string state = idle == 0 ? "no thread is idle" : counted(idle, "thread") + " idle";
  if (look.blocks_done >= 0) state = grouped(static_cast<Count>(look.blocks_done)) + " done";
  add_heading(page, subject, volume_name(subject) + ": " + launch_title(subject),
              fmt::format("{} voxels under {} of {}; {}.", shape(subject.data->size),
                          counted(launch.blocks(), "block"),
                          counted(launch.threads_per_block(), "thread"), state));
}

/// The launch in question is the one that draws the picture, so the other's findings stay out.
void add_ray_heading(Page& page, const Subject& subject) {
  const glm::uvec2 block = subject.scene.volume.ray_block;
  const Launch rays{.block = Dim3(block, 1)};
  std::string warps = fmt::format("{} to a block", counted(rays.warps_per_block(), "warp"));
  if (warp_size % block.x == 0 || block.x % warp_size == 0) {
    const unsigned across = std::min(block.x, warp_size);
    warps += fmt::format(", of {} × {} pixels", across, std::min(warp_size / across, block.y));
  }
  if (rays.unused_lanes() > 0) warps += ", with " + counted(rays.unused_lanes(), "unused lane");
  add_heading(
      page, fmt::format("{}: ray marcher, block {} × {}", volume_name(subject), block.x, block.y),
      fmt::format("One thread to a pixel; {}. A warp runs until its slowest ray ends.", warps));
}

/// A faint copy of the whole volume, for the finished blocks to fill.
VolumePicture ghost_of(VolumePicture picture, const Style& style) {
  VolumeLook& look = picture.look;
  if (look.technique == Technique::isosurface) look.technique = Technique::lit;
  look.colours.stops.fill(look.technique == Technique::lit ? style.rule : Colour(0.2F));
  // Seen through, a solid volume is about half opaque whatever its size.
  look.opacity = static_cast<float>(std::log(300 / length(look.shown.size())) / std::log(400));
  look.blocks_done = -1;
  look.tint_strength = 0;
  look.shadows = false;
  look.backdrop = true;
  return picture;
}

void add_picture(Page& page, VolumePicture picture, const Box& area) {
  const VolumeLook& look = picture.look;
  add_box_edges(page, look.projection, scaled(look.shown, look.spacing), Edges::far,
                page.style().rule, 2.5F, area);
  if (look.blocks_done >= 0) {
    page.add(ghost_of(picture, page.style()), area);
    picture.look.walls = false;
  }
  page.add(std::move(picture), area);
}

void add_reach(Page& page, const VolumeLook& look, const Box& area) {
  const Bounds reached = overlap(look.shown, {{0, 0, 0}, look.owners.assignment.reach()});
  if (look.all_reached || look.owners.typed() || !has_room(reached)) return;
  add_box_edges(page, look.projection, scaled(reached, look.spacing), Edges::all,
                page.style().muted, 1.5F, area);
}

/// The selected thread's arithmetic, for the first voxel that it takes.
void add_thread_code(Page& page, const Subject& subject, const Ownership& owners) {
  const Thread& thread = *subject.selected;
  const auto voxel = owners.typed() ? std::nullopt : owners.assignment.first_element(thread);
  add_code_card(page, subject.scene, thread_identity(subject.launch, thread),
                mapping_formulas(subject, thread, voxel));
}

Viewport add_volume(Page& page, const Subject& subject, VolumePicture picture, bool lifts) {
  VolumeLook& look = picture.look;
  const Box inset = lifts ? take_inset(page) : Box{};
  const glm::dvec3 extent = look.shown.high * look.spacing;
  look.shown = voxels_shown(subject.scene, *subject.volume);
  if (lifts) look.hole = block_bounds(look.owners, subject.selected->block);
  const Box area = page.remaining();
  const std::vector<Dim3> targets = callout_voxels(subject);
  Bounds framed = look.shown;
  for (const glm::dvec3 voxel : targets)
    framed = {min(framed.low, voxel), max(framed.high, voxel + 1.0)};
  const Stage stage{.area = area,
                    .margin = min(glm::vec2(56, 22), area.size() / 6.0F),
                    .upright = Upright::z_up,
                    .extent = extent,
                    .shown = scaled(framed, look.spacing),
                    .cut = subject.scene.camera.cut,
                    .max_scale = 150};
  const Viewport viewport = frame_turned(subject.scene.camera, stage, subject.volume->axes);
  look.projection = viewport.projection;
  page.locate_element = [p = look.projection, spacing = look.spacing](Size3 voxel) {
    return glm::vec2(p.project((glm::dvec3(voxel) + 0.5) * spacing));
  };

  VolumePicture notched = picture;
  notched.look.hole = notch_for(picture, targets).value_or(look.hole);
  add_picture(page, notched, area);
  add_lost_voxels(page, notched, targets, area);
  add_compass(page, *subject.volume, look.projection, area);
  if (look.technique == Technique::steps) return viewport;
  add_reach(page, look, area);
  add_box_axes(page, look.projection, scaled(look.shown, look.spacing), whole_axes(look),
               area.grown(glm::vec2(16, 8)));
  if (lifts) add_lifted_block(page, subject, picture, area, inset);
  if (!lifts && subject.explanation) mark_explained(page, *subject.explanation, look, {}, area);
  return viewport;
}

}  // namespace

Viewport draw_volume(Page& page, const Subject& subject) {
  if (subject.result && subject.result->photo) {
    add_step_captions(page, subject);
    return add_photo_result(page, subject);
  }
  const VolumePicture picture = picture_of(subject, page.style());
  const Technique technique = picture.look.technique;
  if (technique == Technique::steps) {
    add_ray_heading(page, subject);
  } else if (subject.result) {
    add_step_captions(page, subject);
  } else {
    add_launch_heading(page, subject, picture.look);
  }
  const bool lifts = lifts_block(subject, picture.look);
  if (subject.selected && !needs_of(subject.scene).run && technique != Technique::steps &&
      technique != Technique::slice && !page.narrow())
    add_thread_code(page, subject, picture.look.owners);
  Legend legend(page);
  page.line_up();
  if (subject.live && !lifts && !page.narrow() && technique != Technique::steps) {
    add_live_chart(page, subject, page.take_right(330).grown(glm::vec2(0, -8)));
    page.take_right(24);
  }
  const Viewport viewport = technique == Technique::slice
                                ? add_slices(page, subject, picture)
                                : add_volume(page, subject, picture, lifts);
  fill_legend(legend, subject, picture.look);
  return viewport;
}

}  // namespace dim3viz
