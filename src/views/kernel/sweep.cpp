// The launch's time on a GPU, for each of several block sizes.

#include <fmt/format.h>
#include "base/numbers.h"
#include "launch/notation.h"
#include "timing/summary.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"

namespace dim3viz {

void add_sweep(Page& page, const Subject& subject) {
  const Style& style = page.style();
  const KernelTiming& timing = *subject.timing;
  add_kernel_heading(page, subject, 0, "Measured time against block size");
  if (timing.sweep.empty())
    return add_apology(page,
                       fmt::format("These times are measured on a GPU, but {}.", timing.failure));
  double slowest = 0, fastest = HUGE_VAL;
  for (const KernelTiming::Trial& trial : timing.sweep) {
    slowest = std::max(slowest, trial.milliseconds.value_or(0));
    fastest = std::min(fastest, trial.milliseconds.value_or(HUGE_VAL));
  }
  constexpr Colour best_colour = hex(0x009e73), other_colour = hex(0x56b4e9);
  Legend legend(page, 36);
  legend.add_swatch(best_colour, "fastest");
  legend.add_note(timing_caveat(subject.scene, slowest));
  legend.add_note("The arguments stay the same, and each grid covers the same range.");

  page.line_up();
  const double longest = page.most("time", slowest);
  const Box names = page.take_bottom(46), area = page.remaining();
  const float pitch = area.size().x / static_cast<float>(timing.sweep.size()), most = pitch - 6;
  const auto write = [&](const std::string& text, glm::vec2 at, Font font, Colour colour) {
    font = fitted(text, font, most);
    page.add(placed(shortened(text, font, most), at, anchor::centre, font, colour));
  };
  float x = area.min.x + pitch / 2;
  for (const KernelTiming::Trial& trial : timing.sweep) {
    const float top =
        area.max.y - std::max(0.0F, area.size().y - 36) *
                         static_cast<float>(trial.milliseconds ? *trial.milliseconds / longest : 0);
    if (trial.milliseconds) {
      page.add(Rect{.box = {{x - 0.33F * pitch, top}, {x + 0.33F * pitch, area.max.y}},
                    .colour = *trial.milliseconds == fastest ? best_colour : other_colour});
    }
    write(trial.milliseconds ? timed::duration_text(1000 * *trial.milliseconds) : trial.problem,
          {x, top - 15}, {20, Face::bold}, trial.milliseconds ? style.ink : style.error);
    write(shape(trial.launch.block), {x, names.min.y + 15}, {20, Face::bold}, style.ink);
    write(counted(trial.launch.blocks(), "block"), {x, names.min.y + 36}, {15}, style.muted);
    x += pitch;
  }
  page.add(Path{{{area.min.x, area.max.y}, area.max}, style.muted, 1.5F});
}

}  // namespace dim3viz
