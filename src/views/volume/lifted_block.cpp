#include "views/volume/lifted_block.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "launch/notation.h"
#include "subject/explanation.h"
#include "views/volume/look.h"
#include "views/volume/orientation.h"

namespace dim3viz {
namespace {

constexpr float line_height = 21;

Count voxels_in(const Bounds& bounds, const Subject& subject) {
  const Bounds inside = overlap(bounds, {{0, 0, 0}, subject.volume->voxels->size});
  return has_room(inside) ? product(inside.size()) : 0;
}

/// How much of the block is on the data, and what its halo adds to the reads.
std::vector<std::string> remarks_on(const Subject& subject, const Bounds& block,
                                    const Bounds& with_halo) {
  if (const auto& told = subject.explanation) {
    std::vector<std::string> remarks{fmt::format("It writes {} and reads {}",
                                                 counted(told->points_written, "voxel"),
                                                 grouped(told->points_read))};
    if (told->points_written > 0 && told->halo != Dim3(0)) {
      remarks.push_back(fmt::format(
          "With the halo, that is {:.2f} for each",
          static_cast<double>(told->points_read) / static_cast<double>(told->points_written)));
    }
    return remarks;
  }
  const Count own = voxels_in(block, subject), read = voxels_in(with_halo, subject);
  const unsigned threads = subject.launch.threads_per_block();
  std::vector<std::string> remarks{
      product(block.size()) == threads
          ? fmt::format("{} of {} on the data", grouped(own), counted(threads, "thread"))
          : fmt::format("{} for {}", counted(own, "voxel"), counted(threads, "thread"))};
  if (own > 0 && with_halo.size() != block.size()) {
    remarks.push_back(fmt::format("With the halo it reads {}, or {:.2f} for each voxel",
                                  grouped(read),
                                  static_cast<double>(read) / static_cast<double>(own)));
  }
  return remarks;
}

void add_caption(Page& page, Dim3 block, const std::vector<std::string>& remarks, glm::vec2 pen,
                 const Box& area) {
  const float most = area.max.x - pen.x;
  constexpr Font title{18, Face::bold}, plain{15};
  page.add_if_clear(placed(shortened("block " + tuple(block), title, most), pen, anchor::left,
                           title, page.style().ink),
                    area);
  for (const std::string& remark : remarks) {
    pen.y += line_height;
    page.add_if_clear(
        placed(shortened(remark, plain, most), pen, anchor::left, plain, page.style().muted), area);
  }
}

/// By thread, unless the threads are not in rows.
std::array<BoxAxis, 3> block_axes(const VolumeLook& look) {
  const Assignment& assignment = look.owners.assignment;
  if (assignment.mapping == Mapping::tiles)
    return axes_of(look, glm::dvec3(1), look.core.low, look.owners.tile, "tile ");
  return axes_of(look, assignment.place_step(), look.core.low - glm::dvec3(assignment.halo),
                 assignment.block, "threadIdx.");
}

/// Outlines the hole, and leads from it to `end`.
void add_leader(Page& page, const VolumeLook& whole, const Box& area, glm::vec2 end) {
  if (!has_room(overlap(whole.hole, whole.shown))) return;
  const Style& style = page.style();
  const Bounds box = scaled(whole.hole, whole.spacing);
  add_box_edges(page, whole.projection, box, Edges::all, style.background, 4, area);
  add_box_edges(page, whole.projection, box, Edges::all, style.ink, 2, area);
  if (end.y > area.max.y) return;  // A line downwards would run through the axes' labels.
  if (const glm::vec2 from = whole.projection.project(box.centre()); area.contains(from))
    page.add(Path{{from, end - glm::vec2(8, 0), end}, style.ink, 1.5F});
}

}  // namespace

void mark_explained(Page& page, const Explanation& told, const VolumeLook& look,
                    const Bounds& within, const Box& area) {
  if (!told.point) return;
  const auto place_of = [&](Size3 voxel) {
    return glm::vec2(look.projection.project((glm::dvec3(voxel) + 0.5) * look.spacing));
  };
  const auto add_dot = [&](glm::vec2 at, float radius, Colour colour) {
    page.add(Rect{.box = Box{at, at}.grown(radius), .colour = colour, .radius = radius}, area);
  };
  for (const Explanation::Source& source : told.sources) {
    const glm::dvec3 voxel(source.point.value_or(*told.point));
    if (source.point == told.point || !source.point ||
        !has_room(overlap(within, {voxel, voxel + 1.0})))
      continue;
    add_dot(place_of(*source.point), 4, Colour(0));
    add_dot(place_of(*source.point), 2.8F, Colour(1));
  }
  for (const auto& [radius, shade] : {std::pair{8.0F, 0.0F}, {6.8F, 1.0F}, {4.0F, 0.0F}})
    add_dot(place_of(*told.point), radius, Colour(shade));
}

void add_lifted_block(Page& page, const Subject& subject, const VolumePicture& whole,
                      const Box& whole_area, const Box& area) {
  const Style& style = page.style();
  const Thread& selected = *subject.selected;
  const Bounds block = whole.look.hole;
  const glm::dvec3 halo = halo_of(subject, whole.look);
  const Bounds with_halo{block.low - halo, block.high + halo};
  const Bounds box = scaled(with_halo, whole.look.spacing);

  const std::vector<std::string> remarks = remarks_on(subject, block, with_halo);
  const float caption = 22 + line_height * static_cast<float>(remarks.size());
  Box room =
      area.grown(glm::vec2(0, -std::max(0.0F, (area.size().y - area.size().x - caption) / 2)));
  const glm::vec2 pen = room.min + glm::vec2(14, 12);
  room.min.y += caption;

  VolumePicture lifted = whole;
  VolumeLook& look = lifted.look;
  if (subject.result) {
    look.owners = box_ownership(subject);
    look.all_reached = true;
  }
  Camera camera = subject.scene.camera;
  camera.focus = Focus::grid;
  look.projection = frame_turned(camera,
                                 {.area = room,
                                  .margin = min(glm::vec2(48, 36), room.size() / 6.0F),
                                  .upright = Upright::z_up,
                                  .extent = box.size(),
                                  .shown = box},
                                 subject.volume->axes)
                        .projection;
  // The near half of the halo would hide the block, so only its outline is drawn.
  const glm::bvec3 high_is_far = greaterThan(look.projection.forward, glm::dvec3(0));
  look.shown = {max(mix(with_halo.low, block.low, high_is_far), 0.0),
                mix(block.high, with_halo.high, high_is_far)};
  look.core = block;
  look.hole = {};
  const Assignment& assignment = look.owners.assignment;
  look.ruled = assignment.place_step();
  look.blocks_done = -1;
  look.opacity += 0.25F;  // Magnified, the same opacity would look like fog.

  add_leader(page, whole.look, whole_area, pen - glm::vec2(6, 0));
  add_caption(page, selected.block, remarks, pen, area);
  const auto outline = [&](const Bounds& voxels, Edges edges, Colour colour, float width) {
    add_box_edges(page, look.projection, scaled(voxels, look.spacing), edges, colour, width, room);
  };
  outline(look.shown, Edges::far, style.rule, 2.5F);
  page.add(lifted, room);
  if (halo != glm::dvec3(0)) outline(with_halo, Edges::near, look.halo_colour, 1.5F);
  // A thread of the halo takes no voxel, but it loads one.
  const auto offset = assignment.offset_of(selected.thread);
  const glm::dvec3 first =
      block.low + (offset ? glm::dvec3(*offset) : glm::dvec3(selected.thread) - halo);
  if (subject.explanation) {
    mark_explained(page, *subject.explanation, look, with_halo, room);
  } else {
    outline({first, first + glm::dvec3(look.ruled)}, Edges::all, style.ink, 1.5F);
  }
  add_box_axes(page, look.projection, box, block_axes(look), area.grown(glm::vec2(16, 0)));
}

}  // namespace dim3viz
