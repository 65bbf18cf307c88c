#include "views/timeline/timeline_view.h"

namespace dim3viz {
namespace {

constexpr Tab timeline_tabs[] = {{"Timeline"}};
constexpr std::string_view timeline_options[] = {"timeline",    "range",   "span",
                                                 "chunks",      "streams", "copy-time",
                                                 "kernel-time", "pinned",  "mistake"};

Needs timeline_needs(const Scene& scene) { return {.chronicles = has_program(scene)}; }

Traits timeline_traits(const Scene& scene) {
  return {.launch = false,
          .animated = timeline_figure(scene) == TimelineFigure::rows,
          .mouse = Traits::Mouse::time,
          .strip = Section::view};
}

}  // namespace

const View timeline_view{
    .name = "timeline",
    .label = "Timeline",
    .tabs = timeline_tabs,
    .implied_by = timeline_options,
    .fields = timeline_fields,
    .needs = timeline_needs,
    .traits = timeline_traits,
    .draw = draw_timeline,
};

}  // namespace dim3viz
