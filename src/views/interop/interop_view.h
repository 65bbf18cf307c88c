#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// How this program's own frame gets from a kernel to the screen, and what each render path takes.
extern const View interop_view;

Viewport draw_interop(Page& page, const Subject& subject);

}  // namespace dim3viz
