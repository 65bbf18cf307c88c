#pragma once

#include "export/drawing.h"
#include "export/output_file.h"

namespace dim3viz {

/// One page with the fonts embedded. A unit of the figure is 3/4 of a point, which makes a 16:9
/// figure the size of a slide.
void write_pdf(const Drawing& drawing, OutputFile& file);

}  // namespace dim3viz
