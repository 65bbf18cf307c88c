#include "views/timeline/navigation.h"

namespace dim3viz::timeline {
namespace {

double time_at(const Viewport& viewport, float x) {
  return viewport.projection.unproject({x, 0}).x;
}

}  // namespace

void show_range(Scene& scene, const Subject& subject, TimeRange range) {
  const Sight sight = sight_of(subject);
  if (sight.accounts.empty() || timeline_figure(scene) != TimelineFigure::rows) return;
  scene.camera = {};
  const double length = std::max(range.length(), 1.0);
  if (length >= sight.whole.length() - 1e-3) {
    scene.program.range = whole_run;
    return;
  }
  const double from = std::clamp(range.from, sight.whole.from, sight.whole.to - length);
  const auto to_nanoseconds = [](double time) { return std::round(time * 1e3) / 1e3; };
  scene.program.range = {to_nanoseconds(from), to_nanoseconds(from + length)};
}

void zoom_time(Scene& scene, const Subject& subject, const Viewport& viewport, double factor,
               float x) {
  const Box& area = viewport.area;
  const double from = time_at(viewport, area.min.x), to = time_at(viewport, area.max.x);
  const double pivot = std::clamp(time_at(viewport, x), from, to);
  factor = std::min(factor, to - from);
  if (factor <= 0) return;
  show_range(scene, subject, {pivot - (pivot - from) / factor, pivot + (to - pivot) / factor});
}

void pan_time(Scene& scene, const Subject& subject, const Viewport& viewport, float by) {
  show_range(
      scene, subject,
      {time_at(viewport, viewport.area.min.x - by), time_at(viewport, viewport.area.max.x - by)});
}

void scroll_rows(Scene& scene, const Subject& subject, int by) {
  std::int64_t last = 1;
  for (const Account& account : sight_of(subject).accounts)
    last = std::max<std::int64_t>(
        last, account.chronicle->rows.threads + account.chronicle->rows.streams);
  unsigned& first = timeline_of(scene).first_row;
  first = static_cast<unsigned>(std::clamp<std::int64_t>(std::int64_t{first} + by, 1, last));
}

void fit_time(Scene& scene) {
  const bool is_usual = !scene.program.range && scene.camera.focus != Focus::free;
  scene.program.range = is_usual ? std::optional(whole_run) : std::nullopt;
  scene.camera = {};
}

void step_selection(Scene& scene, const Subject& subject, bool forward, bool to_launch) {
  const Sight sight = sight_of(subject);
  if (sight.accounts.empty()) return;
  const Account& account = sight.foremost();
  const std::vector<std::uint32_t>& work = account.chronicle->work;
  const auto start_of = [&](std::uint32_t span) {
    return account.span(span).start + account.offset;
  };
  std::ptrdiff_t place =
      std::ranges::lower_bound(work, forward ? sight.range.from : sight.range.to, {}, start_of) -
      work.begin();
  if (account.selected != none)
    place = std::ranges::lower_bound(work, account.selected + (forward ? 1 : 0)) - work.begin();
  for (place -= forward ? 0 : 1; place >= 0 && place < std::ssize(work);
       place += forward ? 1 : -1) {
    const std::uint32_t span = work[static_cast<std::size_t>(place)];
    if (to_launch && account.span(span).kind != Span::kernel) continue;
    scene.program.span = sight.name_of(account, span);
    const double start = start_of(span), length = sight.range.length();
    if (start < sight.range.from || start > sight.range.to - length / 20)
      show_range(scene, subject, {start - length / 3, start + 2 * length / 3});
    return;
  }
}

FieldValues open_selection(const Subject& subject) {
  const Sight sight = sight_of(subject);
  if (sight.accounts.empty() || sight.foremost().selected == none) return {};
  const Account& account = sight.foremost();
  FieldValues values = opening(sight, account, account.selected, "kernel");
  return values.empty() ? opening(sight, account, account.selected, "schedule") : values;
}

}  // namespace dim3viz::timeline
