#pragma once

// The words above and below a picture.

#include "views/page.h"
#include "views/subject.h"

namespace dim3viz {

/// "grid 3 × 2, block 10 × 6", and whether it stands in for an illegal launch.
std::string launch_title(const Subject& subject);

/// A title, and under it the gravest finding as a banner or, if all is well, the summary.
void add_heading(Page& page, const Subject& subject, const std::string& title,
                 const std::string& summary);

/// The index arithmetic along the bottom, filled in for the selected thread.
void add_formulas(Page& page, const Subject& subject);

}  // namespace dim3viz
