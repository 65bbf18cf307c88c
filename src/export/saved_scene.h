#pragma once

#include "base/output_file.h"
#include "scene/scene.h"

namespace dim3viz {

/// By its name: one of the formats that dim3viz exports, unless it holds a PyTorch trace.
bool is_scene_file(const std::filesystem::path& path);
bool is_kernel_file(const std::filesystem::path& path);

/// What it names is marked as foreign. Errors name the file, the cause and the fix.
Scene read_scene(const std::filesystem::path& path);

/// The scene that a file holds, or `current` showing the file as a picture or a volume.
Scene scene_for_file(Scene current, const std::filesystem::path& path);

void write_scene(const Scene& scene, OutputFile& file);

/// Notes the files that it names as inputs, even those that its view does not read.
void note_inputs(const Scene& scene);

/// Whether `scene_for_file` would take it for a volume or a photo.
bool is_data_file(const std::filesystem::path& path);

}  // namespace dim3viz
