#pragma once

#include "base/output_file.h"
#include "export/drawing.h"

namespace dim3viz {

/// Asks for one page at a time, and embeds the fonts once. A unit of the figure is 3/4 of a point,
/// which makes a 16:9 figure the size of a slide.
void write_pdf(std::size_t pages, const std::function<Drawing(std::size_t)>& page,
               OutputFile& file);

void write_pdf(const Drawing& drawing, OutputFile& file);

}  // namespace dim3viz
