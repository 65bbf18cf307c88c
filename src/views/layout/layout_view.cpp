#include "views/layout/layout_view.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/layout/enlargement.h"
#include "views/parts/captions.h"
#include "views/parts/colours.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

std::string summary(const Launch& launch) {
  std::string text =
      fmt::format("{} × {} = {}. Each block is {}", counted(launch.blocks(), "block"),
                  counted(launch.threads_per_block(), "thread"),
                  counted(launch.threads(), "thread"), counted(launch.warps_per_block(), "warp"));
  if (launch.unused_lanes() == 0) return text + " of 32 lanes.";
  return fmt::format("{}, with {} left unused.", text, counted(launch.unused_lanes(), "lane"));
}

}  // namespace

Colouring grid_colouring(const Page& page, const Subject& subject, const Grain& grain) {
  const Quantity wanted = subject.scene.colour;
  const Quantity by = visible_quantity(wanted, subject.launch, grain);
  if (by == wanted) return make_colouring(by, subject.launch, launch_alike(page, subject.scene));
  Colouring coarse = make_colouring(by, subject.launch);
  if (enlarged_block(subject))
    coarse.colours.stops.fill(mix(page.style().rule, page.style().accent, 0.2F));
  return coarse;
}

Colour unused_lane_colour(const Style& style, bool solid) {
  return solid ? mix(style.surface, style.rule, 0.3F) : style.rule;
}

Viewport draw_layout(Page& page, const Subject& subject) {
  const Scene& scene = subject.scene;

  add_heading(page, subject, launch_title(subject), summary(subject.launch));
  add_formulas(page, subject);
  Legend legend(page);
  page.line_up();

  const LayoutPicture picture =
      scene.solid ? add_solid_layout(page, subject) : add_flat_layout(page, subject);

  if (!picture.same_scale) legend.add_title(scales_differ);
  legend.add_colouring(picture.colouring, subject.launch);
  if (scene.unused_lanes && subject.launch.unused_lanes() > 0 &&
      (picture.viewport.projection.scale > 0.3 || enlarged_block(subject))) {
    legend.add_swatch(unused_lane_colour(page.style(), scene.solid), "unused lane", !scene.solid);
  }
  if (picture.colouring.by != scene.colour) {
    legend.add_note(fmt::format("({} colours show when zoomed in)", name_of(scene.colour)));
  }
  legend.add_note(picture.ghosts);
  legend.add_note(picture.note);
  return picture.viewport;
}

}  // namespace dim3viz
