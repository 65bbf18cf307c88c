#include "base/text.h"
#include "scene/field_parts.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

void parse_step(Scene& scene, std::string_view text) {
  scene.kernel.step = folded(text) == "auto" ? std::nullopt : std::optional(parse_unsigned(text));
}

void parse_variable(Scene& scene, std::string_view text) {
  const std::string name = parse_sentence(trimmed(text), 200);
  scene.kernel.variable = name == "none" ? "" : name;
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
                                      {"sweep", "Block sizes, timed"},
                                      {"time", "Modelled time"}})},
      {"step", "Step", Section::custom, "The timeline's position, or auto to follow --time",
       Typed{
           "N", parse_step,
           [](const Scene& s) { return s.kernel.step ? std::to_string(*s.kernel.step) : "auto"; }}},
      {"variable", "Variable", Section::custom,
       "A variable to show in every thread of the block, in place of the arrays: sum, v.x or none",
       Typed{
           "NAME", parse_variable,
           [](const Scene& s) { return s.kernel.variable.empty() ? "none" : s.kernel.variable; }}},
  };
  const std::vector<Field> of_arrays = array_fields();
  all.insert(all.begin() + 1, of_arrays.begin(), of_arrays.end());
  return all;
}

}  // namespace dim3viz
