#pragma once

// The latency view: how one SM's warps hide each other's waiting, and where they fail to.

#include "subject/subject.h"
#include "views/latency/latency_settings.h"
#include "views/parts/page.h"

namespace dim3viz {

extern const View latency_view;

Viewport draw_latency(Page& page, const Subject& subject);

}  // namespace dim3viz
