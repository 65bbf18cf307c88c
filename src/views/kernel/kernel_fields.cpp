#include "base/text.h"
#include "scene/field_parts.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

void parse_step(Scene& scene, std::string_view text) {
  scene.kernel.step = folded(text) == "auto" ? std::nullopt : std::optional(parse_unsigned(text));
}

template <KernelFigure... figures>
bool draws(const Scene& scene) {
  return ((scene.kernel.figure == figures) || ...);
}

}  // namespace

std::vector<Field> kernel_fields() {
  using enum KernelFigure;
  return {
      {"trace", "Figure", Section::view, "What the kernel view draws",
       choice(MEMBER(kernel.figure), {{"buffers", "Source and buffers"},
                                      {"flow", "Data flow"},
                                      {"depends", "An output's inputs"},
                                      {"lanes", "Lanes over time"},
                                      {"roofline", "Roofline"},
                                      {"grids", "Tree of grids"},
                                      {"sweep", "Block sizes, timed"}})},
      {"tone", "Colour by", Section::view, "What an element's colour tells",
       choice(MEMBER(kernel.tone), {{"auto", "Who touched it"},
                                    {"value", "Value"},
                                    {"writer", "Who wrote it"},
                                    {"reader", "Who read it"},
                                    {"count", "Accesses"}}),
       draws<buffers>},
      {"by", "Tell apart", Section::view, "Whether colours tell blocks, warps or threads apart",
       choice(
           MEMBER(kernel.grouping),
           {{"auto", "Automatic"}, {"block", "Blocks"}, {"warp", "Warps"}, {"thread", "Threads"}}),
       draws<buffers, flow>},
      {"step", "Step", Section::custom, "The timeline's position, or auto to follow --time",
       Typed{
           "N", parse_step,
           [](const Scene& s) { return s.kernel.step ? std::to_string(*s.kernel.step) : "auto"; }}},
  };
}

}  // namespace dim3viz
