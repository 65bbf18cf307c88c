#include "views/timeline/time_axis.h"

#include <fmt/format.h>

#include "base/numbers.h"

namespace dim3viz::timeline {
namespace {

/// With as many digits as tell it from the next, which is `step` later. Both are in nanoseconds.
std::string tick_text(std::int64_t time, std::int64_t step, const TimeRange& range) {
  std::int64_t unit = 1000;
  const char* name = "µs";
  if (step >= 100'000'000 && range.to >= 2e6) {
    unit = 1'000'000'000, name = "s";
  } else if (step >= 10'000 && range.to >= 2e3) {
    unit = 1'000'000, name = "ms";
  }
  const std::int64_t size = std::abs(time);
  std::string text = (time < 0 ? "−" : "") + grouped(static_cast<Count>(size / unit));
  if (step < unit) text += '.';
  for (std::int64_t digit = unit / 10; digit > 0 && step < 10 * digit; digit /= 10)
    text += static_cast<char>('0' + size / digit % 10);
  return time == 0 ? "0" : text + " " + name;
}

std::int64_t tick_step(const TimeRange& range, float across, Font font) {
  const double per_unit = range.length() * 1e3 / across;
  auto step = static_cast<std::int64_t>(round_step(70 * per_unit));
  const auto widest = [&] {
    return width(tick_text(std::llround(range.to * 1e3), step, range), font);
  };
  while (static_cast<double>(step) < (widest() + 26) * per_unit)
    step = static_cast<std::int64_t>(round_step(static_cast<double>(step) * 1.5));
  return step;
}

void add_overview(Page& page, const Sight& sight, const Box& bar, bool clickable) {
  const TimeRange whole = sight.whole, range = sight.range;
  const auto x_of = [&](double time) {
    return bar.min.x + bar.size().x * static_cast<float>(std::clamp(
                                          (time - whole.from) / whole.length(), 0.0, 1.0));
  };
  const float left = std::min(x_of(range.from), bar.max.x - 7);
  page.add(Rect{.box = bar, .colour = page.style().surface, .radius = 4});
  page.add(Rect{.box = {{left, bar.min.y}, {std::max(x_of(range.to), left + 7), bar.max.y}},
                .colour = page.style().accent,
                .radius = 4});
  const std::string hint =
      fmt::format("{} of the run's {} are in sight.", timed::duration_text(range.length()),
                  timed::duration_text(whole.length()));
  const auto target = [=](glm::vec2 point) {
    const double middle = whole.from + whole.length() * (point.x - bar.min.x) / bar.size().x;
    const double from =
        std::max(whole.from, std::min(middle - range.length() / 2, whole.to - range.length()));
    return Link::Target{
        hint + " Drag to move along it.",
        {{"range", fmt::format("{:.3f}..{:.3f}", from, from + range.length())}, {"focus", "grid"}}};
  };
  if (clickable) page.add_link({bar.grown(5), target, true});
}

}  // namespace

void add_axis(Page& page, const Sight& sight, const std::vector<Panel>& panels, bool clickable) {
  constexpr Font font{15};
  const Style& style = page.style();
  const Panel& last = panels.back();
  const Box& area = last.area;
  const TimeRange& range = sight.range;
  const std::int64_t step = tick_step(range, area.size().x, font);
  const float y = area.max.y + 2;
  page.add(Path{{{area.min.x, y}, {area.max.x, y}}, style.rule, 1.5F});
  const auto first =
      static_cast<std::int64_t>(std::ceil(range.from * 1e3 / static_cast<double>(step)));
  for (std::int64_t time = first * step; static_cast<double>(time) <= range.to * 1e3;
       time += step) {
    const float x = last.x_of(static_cast<double>(time) / 1e3 - last.account->offset);
    for (const Panel& panel : panels) {
      page.add(Rect{.box = {{x - 0.5F, panel.area.min.y}, {x + 0.5F, panel.area.max.y}},
                    .colour = style.rule,
                    .opacity = 0.35F});
    }
    page.add(Path{{{x, y}, {x, y + 5}}, style.rule, 1.5F});
    Text text =
        placed(tick_text(time, step, range), {x, y + 16}, anchor::centre, font, style.muted);
    if (area.grown(glm::vec2(18, 60)).contains(text.box())) page.add(std::move(text));
  }
  const double hidden =
      std::max(0.0, range.from - sight.whole.from) + std::max(0.0, sight.whole.to - range.to);
  if (!page.bare && hidden > sight.whole.length() / 50)
    add_overview(page, sight, {{area.min.x, y + 30}, {area.max.x, y + 37}}, clickable);
}

}  // namespace dim3viz::timeline
