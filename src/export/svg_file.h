#pragma once

#include "base/output_file.h"
#include "export/drawing.h"
#include "scene/scene.h"

namespace dim3viz {

/// `#0072b2`
std::string hex_colour(Colour colour);

std::string base64(std::span<const unsigned char> bytes);

/// One element, or "" for a shape that draws nothing. Text takes its typeface from around it.
std::string svg_markup(const Shape& shape);

/// Text stays text, and the picture carries its scene. `pixels` is the size that viewers give it.
void write_svg(const Drawing& drawing, glm::ivec2 pixels, const Scene& scene, OutputFile& file);

/// The JSON of the scene that an SVG carries, or "". Throws std::invalid_argument.
std::string read_svg_scene(std::string_view svg);

}  // namespace dim3viz
