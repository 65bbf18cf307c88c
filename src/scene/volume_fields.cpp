#include <fmt/format.h>

#include "scene/field_parts.h"

namespace dim3viz {
namespace {

using Text = std::string_view;

Choice builtin_choice() {
  return {
      .options = {{"orbital", "Hydrogen orbital"}, {"phantom", "Shepp-Logan phantom"}},
      .get = [](const Scene& s) { return static_cast<std::size_t>(s.source.builtin); },
      .set = [](Scene& s, std::size_t i) { show_volume(s, {.builtin = static_cast<Builtin>(i)}); }};
}

}  // namespace

void show_volume(Scene& scene, const Source& source) {
  if (scene.view != View::volume && scene.launch.block.z == 1) scene.launch.block = Dim3(8);
  scene.view = View::volume;
  scene.source = source;
  scene.auto_grid = true;
  scene.selected.reset();
  scene.volume.threshold.reset();
  scene.camera = {};
  // The phantom's skull is closed, and what is worth seeing lies below its middle.
  if (source.file.empty() && source.builtin == Builtin::phantom) scene.camera.cut.z = 0.6;
}

std::vector<Field> source_fields() {
  return {
      {"volume", "Built-in", Section::custom, "Show a built-in volume", builtin_choice()},
      {"raw", "Size and type", Section::custom,
       "Size and type of a headerless volume: 32,32,32:uint8",
       Typed{"D:TYPE", [](Scene& s, Text t) { s.source.raw = parse_raw_format(t); },
             [](const Scene& s) {
               const auto& raw = s.source.raw;
               return raw ? print_raw_format(*raw) : "";
             }}},
  };
}

std::vector<Field> volume_fields() {
  return {
      {"colour-map", "Colours", Section::volume, "Colours of the volume's values",
       choice(MEMBER(volume.colour_map),
              {{"viridis", "Viridis"}, {"inferno", "Inferno"}, {"grey", "Grey"}})},
      {"threshold", "Threshold", Section::custom,
       "Values below this fraction of the volume's range are clear, or auto",
       Typed{"0..1",
             [](Scene& s, Text t) {
               s.volume.threshold =
                   folded(t) == "auto" ? std::nullopt : std::optional(parse_real(t, 0, 1));
             },
             [](const Scene& s) {
               return s.volume.threshold ? fmt::format("{}", *s.volume.threshold) : "auto";
             }}},
      {"opacity", "Opacity", Section::volume, "From haze to solid", Range{MEMBER(volume.opacity)}},
      {"tint", "Tint by block", Section::volume,
       "How strongly each block's colour shows on the data", Range{MEMBER(volume.tint)}},
      {"boundaries", "Block boundaries", Section::volume, "Draw the blocks' edges on the data",
       Toggle{MEMBER(volume.boundaries)}},

  };
}

}  // namespace dim3viz
