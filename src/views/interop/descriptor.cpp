#include "views/interop/interop_view.h"

namespace dim3viz {
namespace {

Needs interop_needs(const Scene& /*scene*/) { return {.frame_times = true}; }

Traits interop_traits(const Scene& /*scene*/) { return {.launch = false}; }

}  // namespace

const View interop_view{
    .name = "interop",
    .label = "CUDA and OpenGL",
    .needs = interop_needs,
    .traits = interop_traits,
    .draw = draw_interop,
};

}  // namespace dim3viz
