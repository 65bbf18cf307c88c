#include "views/mapping/mapping_view.h"

namespace dim3viz {
namespace {

void use_mapping_sample(Scene& scene) {
  scene.launch.block = {16, 16, 1};
  scene.auto_grid = true;
  scene.selected = Thread{.block = {2, 1, 0}, .thread = {5, 3, 0}};
}

constexpr Tab mapping_tabs[] = {{"Mapping"}};

Needs mapping_needs(const Scene& scene) { return {.data = true, .photo = !scene.picture.empty()}; }

Traits mapping_traits(const Scene& scene) {
  return {.data_controls = true,
          .callouts = Traits::Callouts::on_element,
          .strip = Section::data,
          .strip_rows = scene.mapping == Mapping::tiles ? 2 : 1};
}

}  // namespace

const View mapping_view{
    .name = "mapping",
    .label = "Mapping",
    .tabs = mapping_tabs,
    .fields = mapping_fields,
    .needs = mapping_needs,
    .traits = mapping_traits,
    .draw = draw_mapping,
    .sample_launch = use_mapping_sample,
};

}  // namespace dim3viz
