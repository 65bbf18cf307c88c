// How the kernel view draws arrays.

#include "scene/field_parts.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

template <KernelFigure... figures>
bool draws(const Scene& scene) {
  return ((scene.kernel.figure == figures) || ...);
}

}  // namespace

std::vector<Field> array_fields() {
  using enum KernelFigure;
  return {
      {"tone", "Colour by", Section::view, "What an element's colour tells",
       choice(MEMBER(kernel.tone), {{"auto", "Who touched it"},
                                    {"value", "Value"},
                                    {"writer", "Who wrote it"},
                                    {"reader", "Who read it"},
                                    {"count", "Accesses"}}),
       draws<buffers>},
      {"by", "One colour for each", Section::view,
       "Whether colours tell blocks, warps or threads apart",
       choice(MEMBER(kernel.grouping),
              {{"auto", "Automatic"}, {"block", "Block"}, {"warp", "Warp"}, {"thread", "Thread"}}),
       draws<buffers, flow>},
  };
}

}  // namespace dim3viz
