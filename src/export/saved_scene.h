#pragma once

#include "export/output_file.h"
#include "scene/scene.h"

namespace dim3viz {

/// By its name: a `.json` scene, or a `.png` that may carry one.
bool is_scene_file(const std::filesystem::path& path);

/// Errors name the file, the cause and the fix.
Scene read_scene(const std::filesystem::path& path);

void write_scene(const Scene& scene, OutputFile& file);

}  // namespace dim3viz
