

#include "launch/notation.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

using Text = std::string_view;

Choice builtin_choice() {
  return {
      .options = {{"orbital", "Hydrogen orbital"},
                  {"phantom", "Shepp-Logan phantom"},
                  {"seeds", "Seeds for simulations"}},
      .get = [](const Scene& s) { return static_cast<std::size_t>(s.source.builtin); },
      .set = [](Scene& s, std::size_t i) { show_volume(s, {.builtin = static_cast<Builtin>(i)}); }};
}

}  // namespace

void show_volume(Scene& scene, const Source& source) {
  const View* view = view_named("volume");
  if (scene.view != view && scene.launch.block.z == 1) scene.launch.block = Dim3(8);
  scene.view = view;
  scene.source = source;
  scene.auto_grid = true;
  scene.selected.reset();
  // What was set in one volume's values or voxels means nothing in another's.
  if (scene.volume.preset >= Preset::ct_skin) scene.volume.preset = Preset::solid;
  scene.volume.threshold.reset();
  scene.volume.window.reset();
  scene.volume.slice.reset();
  scene.volume.clip_from = glm::dvec3(0);
  scene.volume.clip_to = glm::dvec3(1);
  scene.camera = {};
  // The phantom's skull is closed, and what is worth seeing lies below its middle.
  if (source.file.empty() && source.builtin == Builtin::phantom) scene.camera.cut.z = 0.6;
}

std::vector<Field> source_fields() {
  return {
      {"volume", "Built-in", Section::custom, "Show a built-in volume", builtin_choice()},
      {"raw", "Size and type", Section::custom,
       "Size and type of a headerless volume, such as 32,32,32:uint8. Add :offset=N, :pitch=N, "
       ":slice=N (bytes) or :big as needed",
       Typed{"D:TYPE", [](Scene& s, Text t) { s.source.raw = parse_raw_format(t); },
             [](const Scene& s) {
               const auto& raw = s.source.raw;
               return raw ? print_raw_format(*raw) : "";
             }}},
      {"frame", "Frame", Section::custom, "Which frame of a 4D file, from 0",
       whole_number("N", MEMBER(source.frame))},
  };
}

}  // namespace dim3viz
