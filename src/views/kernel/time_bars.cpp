// Each launch's modelled time, and the time that each part of the GPU would take alone.

#include <fmt/format.h>

#include "base/text.h"
#include "subject/modelled_times.h"
#include "timing/summary.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr Colour bound_bar_colour = hex(0xd55e00), spare_bar_colour = hex(0x56b4e9);

constexpr std::array<std::string_view, limiter_count> limiter_labels{
    "Launch overhead",   "Starting blocks", "Instructions",    "Double precision",
    "Special functions", "Tensor cores",    "Shared memory",   "L1 cache",
    "L2 cache",          "Memory (DRAM)",   "Atomics in turn", "Latency"};

/// A sequence's launches of one kernel make one column.
struct TimeColumn {
  std::string name;
  const sim::Program* program = nullptr;
  Estimate estimate;  ///< Their sum, with the bound and the lines of the longest.
  double longest = 0;
  unsigned launches = 0;
  std::optional<double> measured;  ///< In microseconds.

  void add(const Estimate& more, std::optional<double> milliseconds) {
    const Estimate before = estimate;
    if (more.microseconds > longest) estimate = more;
    longest = std::max(longest, more.microseconds);
    estimate.microseconds = before.microseconds + more.microseconds;
    for (std::size_t i = 0; i < limiter_count; ++i)
      estimate.parts[i].microseconds = before.parts[i].microseconds + more.parts[i].microseconds;
    const bool all_measured = milliseconds && (launches == 0 || measured);
    measured =
        all_measured ? std::optional(measured.value_or(0) + 1000 * *milliseconds) : std::nullopt;
    ++launches;
  }
};

std::vector<TimeColumn> time_columns(const Subject& subject) {
  const KernelRun& run = *subject.run;
  std::vector<TimeColumn> columns;
  const auto add = [&](const std::vector<KernelPass>& passes, const auto& estimates, auto trials) {
    const bool joins = &passes == &run.passes;
    for (std::size_t i = 0; i < passes.size(); ++i) {
      if (!estimates[i]) continue;
      const std::string& name = passes[i].kernel->name;
      auto column = joins ? std::ranges::find(columns, name, &TimeColumn::name) : columns.end();
      if (column == columns.end()) column = columns.insert(column, {name, passes[i].program});
      const auto* timed = subject.timing ? &((*subject.timing).*trials) : nullptr;
      column->add(*estimates[i],
                  timed != nullptr && i < timed->size() ? (*timed)[i].milliseconds : std::nullopt);
    }
  };
  add(run.passes, run.modelled->passes, &KernelTiming::passes);
  add(run.rivals, run.modelled->rivals, &KernelTiming::rivals);
  return columns;
}

std::string time_words(double microseconds) {
  return timed::duration_text(microseconds < 1 ? std::ceil(microseconds * 100) / 100
                                               : microseconds);
}

/// The line that bounds it, as it is written.
std::string bounding_code(const Subject& subject, const TimeColumn& column) {
  const Estimate::Part& part = column.estimate.part(column.estimate.bound);
  const auto name = std::filesystem::path(part.file).filename();
  for (const auto& [number, path] : column.program->files) {
    if (std::filesystem::path(path).filename() == name)
      return std::string(trimmed(subject.code->line_text({number, part.line})));
  }
  return "";
}

Paragraph column_words(const Page& page, const Subject& subject, const TimeColumn& column,
                       bool named, float width) {
  const Style& style = page.style();
  const bool roomy = width > 600;
  Paragraph words(width);
  if (named) {
    const std::string times = column.launches > 1 ? fmt::format(" × {}", column.launches) : "";
    words.append(shortened(column.name + times, {20, Face::bold}, width), {20, Face::bold},
                 style.ink);
  }
  words.append(bound_sentence(column.estimate),
               {roomy ? 24.0F : 18.0F, named ? Face::regular : Face::bold}, style.ink);
  if (const std::string code = bounding_code(subject, column); !code.empty()) {
    const Font font{roomy ? 19.0F : 15.0F, Face::mono};
    words.append(shortened(code, font, width), font, style.muted);
  }
  return words;
}

/// The rows that all the columns share.
struct BarRows {
  float top = 0, pitch = 0;
  double longest = 0;  ///< The time of a full bar.
  float note_width = 0;
  Font font;

  float middle(std::size_t row) const { return top + pitch * (static_cast<float>(row) + 0.5F); }
};

void add_time_bar(Page& page, const BarRows& rows, const Box& column, std::size_t row, double time,
                  unsigned line, Colour colour, bool bold) {
  const Style& style = page.style();
  const float y = rows.middle(row), half = 0.36F * rows.pitch;
  const float room = std::max(10.0F, column.size().x - rows.note_width);
  const float end = column.min.x + room * static_cast<float>(time / rows.longest);
  if (time <= 0) return;
  page.add(Rect{.box = {{column.min.x, y - half}, {std::max(end, column.min.x + 2), y + half}},
                .colour = colour});
  const Font font{rows.font.size, bold ? Face::bold : Face::regular};
  std::string note = time_words(time);
  if (const std::string longer = fmt::format("{}, line {}", note, line);
      line != 0 && shortened(longer, font, column.max.x - end - 8) == longer)
    note = longer;
  page.add(placed(note, {end + 8, y}, anchor::left, font, bold ? style.ink : style.muted));
}

}  // namespace

void add_time_bars(Page& page, const Subject& subject) {
  const Style& style = page.style();
  add_kernel_heading(page, subject, std::nullopt,
                     "Modelled time on the " + subject.run->modelled->gpu);
  std::vector<TimeColumn> columns = time_columns(subject);
  if (columns.empty())
    return add_apology(page,
                       "A launch has a modelled time only if it runs to its end with no error.");
  const std::size_t all = columns.size();
  columns.resize(std::min<std::size_t>(all, page.narrow() ? 2 : 3));
  const bool measured =
      std::ranges::any_of(columns, [](const auto& each) { return each.measured.has_value(); });

  Legend legend(page, 30);
  if (all > columns.size())
    legend.add_warning(fmt::format("{} of {} kernels.", columns.size(), all));
  legend.add_note(fmt::format("It is the time {}.", basis_of(columns.front().estimate)));
  if (measured)
    legend.add_note(timing_caveat(subject.scene, columns.front().measured.value_or(0) / 1000));
  legend.add_note("Lower bars show each part by itself.");

  double longest = 0;
  for (const TimeColumn& column : columns)
    longest = std::max({longest, column.estimate.microseconds, column.measured.value_or(0)});
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < limiter_count; ++i) {
    const bool matters = std::ranges::any_of(columns, [&](const TimeColumn& each) {
      return each.estimate.parts[i].microseconds > 0.01 * each.estimate.microseconds;
    });
    if (page.most(limiter_labels[i], matters ? 1 : 0) > 0) shown.push_back(i);
  }

  const Box whole = page.remaining();
  const float label_width = page.narrow() ? 136 : 196, gap = 20;
  const bool named = all > 1;
  const float pitch = (whole.size().x - label_width + gap) / static_cast<float>(columns.size());
  const auto column_box = [&](std::size_t i) {
    const float left = whole.min.x + label_width + pitch * static_cast<float>(i);
    return Box{{left, whole.min.y}, {left + pitch - gap, whole.max.y}};
  };
  float height = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Box box = named ? column_box(i) : whole;
    const Paragraph words = column_words(page, subject, columns[i], named, box.size().x);
    words.add_to(page, box.min + glm::vec2(0, 6));
    height = std::max(height, words.height() + 16);
  }
  page.take_top(height);
  page.line_up();
  const Box area = page.remaining();
  if (area.empty()) return;

  const std::size_t first_part = measured ? 2 : 1, count = first_part + shown.size();
  BarRows rows{area.min.y, std::min(76.0F, area.size().y / static_cast<float>(count)),
               page.most("time", longest)};
  rows.font = {std::clamp(0.7F * rows.pitch, smallest_text, page.narrow() ? 16.0F : 21.0F)};
  rows.note_width = (pitch > 420 ? 8.6F : 4.4F) * rows.font.size;
  const auto label = [&](std::size_t row, std::string_view text, bool bold) {
    page.add(placed(std::string(text), {area.min.x + label_width - 10, rows.middle(row)},
                    anchor::right, {rows.font.size, bold ? Face::bold : Face::regular}, style.ink));
  };
  if (measured) label(0, "Measured", true);
  label(first_part - 1, "Modelled", true);
  for (std::size_t row = 0; row < shown.size(); ++row)
    label(first_part + row, limiter_labels[shown[row]], false);
  const float rule = rows.top + rows.pitch * static_cast<float>(first_part);
  page.add(Path{{{area.min.x, rule}, {area.max.x, rule}}, style.rule, 1.5F});

  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Estimate& estimate = columns[i].estimate;
    const Box box = column_box(i);
    if (measured)
      add_time_bar(page, rows, box, 0, columns[i].measured.value_or(0), 0, style.muted, true);
    add_time_bar(page, rows, box, first_part - 1, estimate.microseconds, 0, style.ink, true);
    for (std::size_t row = 0; row < shown.size(); ++row) {
      const Estimate::Part& part = estimate.parts[shown[row]];
      const bool bounds = static_cast<Limiter>(shown[row]) == estimate.bound;
      add_time_bar(page, rows, box, first_part + row, part.microseconds, part.line,
                   bounds ? bound_bar_colour : spare_bar_colour, bounds);
    }
  }
}

}  // namespace dim3viz
