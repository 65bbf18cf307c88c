#include "views/layout/layout_view.h"

namespace dim3viz {
namespace {

template <bool solid>
void set_solid(Scene& scene) {
  scene.solid = solid;
}

template <bool solid>
bool has_solid(const Scene& scene) {
  return scene.solid == solid;
}

constexpr Tab layout_tabs[] = {{"Flat", set_solid<false>, has_solid<false>},
                               {"3D", set_solid<true>, has_solid<true>}};

Needs layout_needs(const Scene& /*scene*/) { return {}; }

Traits layout_traits(const Scene& scene) {
  return {.launch_code = true, .orbits = scene.solid, .mouse = Traits::Mouse::blocks};
}

}  // namespace

const View layout_view{
    .name = "layout",
    .label = "Layout",
    .tabs = layout_tabs,
    .fields = layout_fields,
    .needs = layout_needs,
    .traits = layout_traits,
    .draw = draw_layout,
    .file_stem = [](const Scene&) { return std::string(); },
};

}  // namespace dim3viz
