#include "scene/feeding.h"
#include "views/volume/step_captions.h"
#include "views/volume/volume_view.h"

namespace dim3viz {
namespace {

void enter_volume(Scene& scene) {
  scene.source.from_kernel ? show_buffer(scene, scene.kernel.buffer)
                           : show_volume(scene, scene.source);
}

constexpr Tab volume_tabs[] = {
    {"Volume", [](Scene& scene) { scene.source.from_kernel = is_fed(scene); }}};

Needs volume_needs(const Scene& scene) {
  return {.volume = true, .code = scene.source.from_kernel, .run = scene.source.from_kernel};
}

Traits volume_traits(const Scene& scene) {
  using enum Traits::Mouse;
  if (scene.source.from_kernel && is_fed_photo(scene))
    return {.animated = true, .mouse = arrays, .callouts = Traits::Callouts::on_element};
  return {.launch_code = !plays_steps(scene),
          .animated = !scene.source.from_kernel || plays_steps(scene),
          .orbits = true,
          .mouse = scene.volume.rendering == Rendering::slices ? slices : threads};
}

}  // namespace

const View volume_view{
    .name = "volume",
    .label = "Volume",
    .tabs = volume_tabs,
    .fields = volume_fields,
    .needs = volume_needs,
    .traits = volume_traits,
    .draw = draw_volume,
    .enter = enter_volume,
    .track = steps_track,
};

}  // namespace dim3viz
