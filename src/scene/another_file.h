#pragma once

#include "scene/scene.h"

namespace dim3viz {

/// Whether both name the same kernel file or example, whatever its options.
bool is_same_source(const CompileOptions& a, const CompileOptions& b);

/// Whether `next` shows another kernel file, program, volume or photo than `shown`.
bool shows_another_file(const Scene& shown, const Scene& next);

/// What was written about one file is untrue of another.
void forget_words(Scene& scene);

}  // namespace dim3viz
