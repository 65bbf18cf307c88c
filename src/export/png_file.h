#pragma once

#include <string>

#include "export/output_file.h"
#include "raster/painter.h"
#include "scene/scene.h"
#include "volume/progress.h"

namespace dim3viz {

inline constexpr int smallest_picture = 16;
inline constexpr int largest_picture = 16384;

/// `1920x1080`. Throws std::invalid_argument.
glm::ivec2 parse_picture_size(std::string_view text);

/// Paints and compresses the frame band by band, so the whole picture is never in memory. If the
/// painter's GPU fails, the CPU does the rest, and the failure is returned; else "".
/// The picture carries its scene.
std::string write_png(const Frame& frame, const Scene& scene, Painter& painter, OutputFile& file,
                      Progress& progress);

/// The JSON of the scene that a PNG carries. Throws std::invalid_argument.
std::string read_png_scene(std::FILE* file);

}  // namespace dim3viz
