#include "raster/frame.h"

#include "figure/crop.h"

namespace dim3viz {
namespace {

template <class P>
Pass prepare_pass(const P& primitive, Region clip, float scale, Sampling sampling, Tables& tables) {
  if constexpr (std::is_same_v<P, Mosaic>) {
    // It is cheap, and covers its gaps exactly.
    sampling = {.fine = primitive.gap > 0 ? 1 : sampling.fine};
  }
  if constexpr (std::is_same_v<P, Lattice>) {
    if (!needs_supersampling(primitive, scale)) sampling.fine = 1;
  }
  if constexpr (std::is_same_v<P, VolumePicture>) {
    if (primitive.look.technique == Technique::steps) sampling.fine = 1;
    const VolumeLook& look = primitive.look;
    const Box box =
        box_around(look.projection, {look.shown.low * look.spacing, look.shown.high * look.spacing},
                   {glm::vec2(0), glm::vec2(clip.max) / scale});
    clip = clip.within({floor(min(box.min, box.max) * scale), ceil(box.max * scale)});
  }
  const Region area = patches(clip, sampling);
  const Resolution resolution{.units_per_pixel = 1 / scale,
                              .units_per_sample = 1 / scale * static_cast<float>(sampling.coarse) /
                                                  static_cast<float>(sampling.fine),
                              .samples = {area.min * sampling.fine, area.max * sampling.fine}};
  if constexpr (std::is_same_v<P, VolumePicture>) {
    return std::visit(
        [&](const auto& shader) {
          Pass pass{shader, clip, sampling, primitive.voxels, std::nullopt, primitive.census};
          if (primitive.look.technique != Technique::slice) pass.sight = shader.sight;
          return pass;
        },
        prepare(primitive, resolution, tables));
  } else {
    return {prepare(primitive, resolution, tables), clip, sampling};
  }
}

}  // namespace

Frame prepare_frame(const Figure& figure, glm::ivec2 size, Sampling sampling, bool transparent) {
  Frame frame{.size = size, .background = transparent ? 0 : pack({figure.background, 1})};
  const float scale = static_cast<float>(size.x) / figure.size.x;
  MarkList marks(scale, frame.tables);
  const auto flush_marks = [&] {
    if (marks.empty()) return;
    const MarkShader shader = marks.take();
    frame.passes.push_back({.shader = shader, .region = shader.region});
  };

  for (const Figure::Item& item : figure.items) {
    const auto* mosaic = std::get_if<Mosaic>(&item.primitive);
    const Box area = mosaic != nullptr ? item.clip.within(mosaic->box.grown(1 / scale)) : item.clip;
    const Region clip =
        Region{round(area.min * scale), round(area.max * scale)}.within(frame.whole());
    if (clip.empty()) continue;
    std::visit(
        [&](const auto& primitive) {
          if constexpr (requires { marks.add(primitive, clip); }) {
            marks.add(primitive, clip);
          } else {
            flush_marks();
            frame.passes.push_back(prepare_pass(primitive, clip, scale, sampling, frame.tables));
          }
        },
        item.primitive);
  }
  flush_marks();
  return frame;
}

}  // namespace dim3viz
