#pragma once

#include "raster/pick.h"
#include "web/read_outs.h"

namespace dim3viz::web {

/// Without what it says about clicks, unless those move the timeline, which a page can do too.
ReadOut read_out_of(const Link::Target& target);

/// Describes the threads, voxels and elements of a subject's picture.
std::function<ReadOut(const Pick&)> pick_reader(const Subject& subject);

}  // namespace dim3viz::web
