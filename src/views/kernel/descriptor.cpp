#include "scene/fields.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {
namespace {

void enter_kernel(Scene& scene) {
  if (has_kernel(scene)) return;
  scene.kernel.own_launch = true;
  scene.selected.reset();
}

/// Without template arguments or namespaces, which some file systems refuse.
std::string kernel_file_stem(const Scene& scene) {
  const std::string& full = scene.kernel.call.name;
  std::string name = full.substr(0, full.find_first_of("<("));
  name.erase(0, name.rfind(':') + 1);
  return fmt::format("{:.60}-{}", name, value_text(field_named("trace"), scene));
}

constexpr Tab kernel_tabs[] = {{"Kernel"}};
constexpr std::string_view kernel_options[] = {"trace", "variable"};

/// The placeholders for it work in every figure.
bool mentions_modelled_time(const Annotations& words) {
  const auto mentions = [](const std::string& text) {
    return text.find("modelled-") != std::string::npos;
  };
  return mentions(words.title) || mentions(words.caption) ||
         std::ranges::any_of(words.callouts, mentions, &Callout::text);
}

Needs kernel_needs(const Scene& scene) {
  const KernelFigure figure = scene.kernel.figure;
  return {.code = true,
          .run = true,
          .element = true,
          .values = figure == KernelFigure::flow || figure == KernelFigure::depends,
          .arithmetic = figure == KernelFigure::roofline,
          .sweep = figure == KernelFigure::sweep,
          .modelled = figure == KernelFigure::time || mentions_modelled_time(scene.words)};
}

Traits kernel_traits(const Scene& scene) {
  using enum KernelFigure;
  const KernelFigure figure = scene.kernel.figure;
  return {.animated = figure == buffers || figure == flow || figure == lanes,
          .mouse = Traits::Mouse::arrays,
          .strip = Section::view,
          .strip_rows = 1};
}

}  // namespace

const View kernel_view{
    .name = "kernel",
    .label = "Kernel",
    .tabs = kernel_tabs,
    .implied_by = kernel_options,
    .fields = kernel_fields,
    .needs = kernel_needs,
    .traits = kernel_traits,
    .draw = draw_kernel,
    .enter = enter_kernel,
    .track = kernel_track,
    .file_stem = kernel_file_stem,
};

}  // namespace dim3viz
