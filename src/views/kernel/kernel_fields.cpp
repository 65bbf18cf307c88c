#include "base/text.h"
#include "scene/field_parts.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

void parse_step(Scene& scene, std::string_view text) {
  scene.kernel.step = folded(text) == "auto" ? std::nullopt : std::optional(parse_unsigned(text));
}

}  // namespace

std::vector<Field> kernel_fields() {
  std::vector<Field> all{
      {"trace", "Figure", Section::view, "What the kernel view draws",
       choice(MEMBER(kernel.figure), {{"buffers", "Source and buffers"},
                                      {"flow", "Data flow"},
                                      {"depends", "An output's inputs"},
                                      {"lanes", "Lanes over time"},
                                      {"roofline", "Roofline"},
                                      {"grids", "Tree of grids"},
                                      {"sweep", "Block sizes, timed"}})},
      {"step", "Step", Section::custom, "The timeline's position, or auto to follow --time",
       Typed{
           "N", parse_step,
           [](const Scene& s) { return s.kernel.step ? std::to_string(*s.kernel.step) : "auto"; }}},
  };
  const std::vector<Field> of_arrays = array_fields();
  all.insert(all.begin() + 1, of_arrays.begin(), of_arrays.end());
  return all;
}

}  // namespace dim3viz
