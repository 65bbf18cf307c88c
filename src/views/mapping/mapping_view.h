#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The mapping view: the data, with the launch laid over it.
extern const View mapping_view;

std::vector<Field> mapping_fields();
Viewport draw_mapping(Page& page, const Subject& subject);

}  // namespace dim3viz
