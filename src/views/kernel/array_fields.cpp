// How the kernel view draws arrays.

#include <fmt/ranges.h>
#include "base/text.h"
#include "scene/field_parts.h"
#include "views/kernel/array_settings.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

template <KernelFigure... figures>
bool draws(const Scene& scene) {
  return ((scene.kernel.figure == figures) || ...);
}

void parse_shown_arrays(Scene& scene, std::string_view text) {
  std::vector<std::string> names;
  for (const std::string& name : words(text, ",")) {
    if (std::ranges::count(names, name) == 0 && folded(text) != "all")
      names.push_back(parse_sentence(name, 200));
  }
  scene.own.of<ArraySettings>().shown = names;
}

std::string print_shown_arrays(const Scene& scene) {
  const std::vector<std::string>& names = array_settings(scene).shown;
  return names.empty() ? "all" : fmt::to_string(fmt::join(names, ","));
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
      {"flow", "Data flow of", Section::view,
       "Whose data flow is drawn; auto takes one element's if the whole is too dense",
       choice(
           OWN_MEMBER(ArraySettings, flow),
           {{"auto", "Whatever is legible"}, {"all", "All elements"}, {"element", "One element"}}),
       draws<flow>},
      {"arrays", "Arrays shown", Section::view, "The arrays to draw, such as in,tile, or all",
       Typed{"NAMES", parse_shown_arrays, print_shown_arrays}, draws<buffers, depends>},
      {"block-lines", "Block boundaries", Section::view,
       "Draw lines between the elements of different blocks",
       Toggle{OWN_MEMBER(ArraySettings, boundaries)}, draws<buffers, depends>},
      {"banks", "Banks of shared memory", Section::view,
       "Number shared arrays by bank, and colour the worst request to each",
       Toggle{OWN_MEMBER(ArraySettings, banks)}, draws<buffers>},
  };
}

}  // namespace dim3viz
