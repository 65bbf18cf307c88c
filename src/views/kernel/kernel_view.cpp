#include "views/kernel/kernel_view.h"

#include "scene/feeding.h"
#include "views/kernel/element_flow.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/playback.h"

namespace dim3viz {

Viewport draw_kernel(Page& page, const Subject& subject) {
  // In the order of `KernelFigure`.
  constexpr std::array figures{add_buffers,  add_flow,  add_dependence, add_lanes_over_time,
                               add_roofline, add_grids, add_sweep,      add_time_bars};
  const KernelSettings& settings = subject.scene.kernel;
  const Box area = page.remaining();
  if (subject.run->records.empty()) {
    add_kernel_heading(page, subject, 0, "No GPU would start this launch");
  } else if (settings.figure == KernelFigure::buffers && !settings.variable.empty()) {
    add_variable(page, subject);
  } else {
    figures.at(static_cast<std::size_t>(settings.figure))(page, subject);
  }
  return fixed_viewport(area);
}

Track kernel_track(const Subject& subject) {
  if (subject.run->records.empty()) return {};
  const KernelRun& run = *subject.run;
  const auto last_of = [](std::size_t count) {
    return static_cast<unsigned>(std::max<std::size_t>(count, 1) - 1);
  };
  switch (subject.scene.kernel.figure) {
    case KernelFigure::buffers:
      return plays_steps(subject.scene) ? Track{subject.scene.kernel.call.steps()}
                                        : playback_track(run);
    case KernelFigure::flow:
      return flow_track(subject);
    case KernelFigure::lanes:
      return {
          last_of(stretches_of(run.passes.front().trace.timeline, followed_warp(subject)).size())};
    default:
      return {};
  }
}

}  // namespace dim3viz
