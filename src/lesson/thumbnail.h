#pragma once

#include "base/progress.h"
#include "lesson/lesson.h"
#include "raster/pixel.h"
#include "subject/stock.h"

namespace dim3viz {

/// What a lesson's thumbnail shows: its cover step, with no words to give an answer away.
Scene cover_scene(const Lesson& lesson, Theme theme);

/// On the CPU, and without asking anything of a GPU. What `stock` has is not loaded again.
std::vector<Pixel> paint_thumbnail(const Scene& scene, glm::ivec2 size, Progress& progress,
                                   const Stock& stock = {});

}  // namespace dim3viz
