#include "lesson/thumbnail.h"

#include "raster/painter.h"
#include "views/views.h"

namespace dim3viz {

Scene cover_scene(const Lesson& lesson, Theme theme) {
  Scene scene = lesson.steps.at(lesson.cover).scene;
  scene.theme = theme;
  scene.words = {};
  return scene;
}

std::vector<Pixel> paint_thumbnail(const Scene& scene, glm::ivec2 size, Progress& progress,
                                   const Stock& stock) {
  const Frame frame =
      prepare_frame(draw(examine_with(scene, stock, {}, progress), size, TextSize::large), size);
  CpuPainter painter;
  painter.load(frame);
  const auto pixels = painter.paint(frame.whole());
  return {pixels.begin(), pixels.end()};
}

}  // namespace dim3viz
