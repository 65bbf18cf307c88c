#pragma once

#include <string>

#include "base/output_file.h"
#include "base/progress.h"
#include "export/band_painter.h"
#include "scene/scene.h"

namespace dim3viz {

/// Paints and compresses the frame band by band, so the whole picture is never in memory. The
/// picture carries its scene.
void write_png(const Frame& frame, const Scene& scene, BandPainter& painter, OutputFile& file,
               Progress& progress);

/// `pixels` are premultiplied.
std::vector<unsigned char> encode_png(glm::ivec2 size, std::vector<Pixel> pixels);

/// The JSON of the scene that a PNG carries, or "". Throws std::invalid_argument.
std::string read_png_scene(std::FILE* file);

}  // namespace dim3viz
