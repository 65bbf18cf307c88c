#include "views/volume/step_captions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "launch/notation.h"
#include "subject/explanation.h"
#include "subject/live_readings.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/origins.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"
#include "views/volume/look.h"

namespace dim3viz {
namespace {

const char* point_noun(const KernelResult& result) { return result.photo ? "pixel" : "voxel"; }

unsigned step_on_show(const Subject& subject) {
  return subject.live ? subject.live->step : subject.result->step;
}

const std::string& name_on_show(const Subject& subject) {
  const Iterated& iterated = *subject.iterated;
  const unsigned output = iterated.array_named(subject.scene.kernel.buffer);
  return iterated.iteration()
      .arrays()[step_on_show(subject) == 0 ? iterated.source_of(output) : output]
      .name;
}

std::string steps_summary(const Subject& subject) {
  const KernelResult& result = *subject.result;
  const Division& division = division_of(subject);
  std::string summary = fmt::format("{} {}s under {}", shape(result.size), point_noun(result),
                                    counted(subject.launch.blocks(), "block"));
  if (division.unwritten > 0)
    summary += fmt::format(", {} not written", grouped(division.unwritten));
  if (subject.iterated->firsts.size() > 1) summary += " · one launch for each colour";
  if (subject.code->compiled.mode() == Mode::written) summary += " · as written";
  return summary;
}

void add_steps_heading(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  std::string title = print_call(run.passes.front().kernel->name, subject.launch);
  if (run.passes.size() > 1) title += fmt::format(", then {} more", run.passes.size() - 1);
  if (subject.binding && !page.narrow())
    title += " on " + shortened(subject.binding->data->name, {18, Face::bold}, 260);
  if (!page.bare) {
    add_title(page, title + stand_in_note(subject));
    const float most = page.remaining().size().x;
    const Font font{page.narrow() ? 16.0F : 17.0F};
    const std::string summary = steps_summary(subject), origins = brief_origins(run, 0, font, most);
    Paragraph words(most);
    const bool one_line = width(summary + " · " + origins, font) <= most;
    words.append(one_line ? summary + " · " + origins : summary, font, page.style().muted);
    if (!one_line) words.append(origins, font, page.style().muted);
    const Box box = page.take_top(static_cast<float>(page.most("summary", words.height())));
    words.add_to(page, box.min);
    page.add_link({box, [hint = all_origins(run, 0)](glm::vec2) { return Link::Target{hint}; }});
    page.take_top(6);
  } else if (subject.drawn != Subject::Drawn::as_asked) {
    add_remark(page, "Shown: " + title + stand_in_note(subject));
  }
  std::vector<Finding> findings = subject.findings;
  std::erase_if(findings,
                [](const Finding& finding) { return finding.severity == Severity::note; });
  if (!findings.empty()) add_banner(page, findings);
  if (subject.live && !subject.live->problem.empty()) add_remark(page, subject.live->problem);
}

std::string step_words(const Subject& subject, unsigned steps) {
  const unsigned step = step_on_show(subject);
  const std::string& name = name_on_show(subject);
  if (step == 0) return fmt::format("{} before the {}", name, steps > 1 ? "first step" : "launch");
  const bool stopped = !subject.live && subject.result->stopped;
  if (steps == 1) return fmt::format("{} after the launch{}", name, stopped ? " had stopped" : "");
  std::string words = fmt::format("Step {} of {}: {}", grouped(step), grouped(steps), name);
  if (stopped) return words + ", where the launch stopped";
  const Iteration& iteration = subject.iterated->iteration();
  std::vector<std::string> moves;
  for (const Iteration::Ring& ring : iteration.rings()) {
    std::vector<std::string> names;
    for (const unsigned array : ring | std::views::reverse)
      names.push_back(iteration.arrays()[array].name);
    moves.push_back(fmt::to_string(fmt::join(names, " → ")));
  }
  return moves.empty() ? words + ", updated in place"
                       : fmt::format("{} · between steps, {}", words, listed(moves));
}

/// `in(x−1, y, z)` for a neighbour, since that is how a stencil is written.
std::string source_name(const Explanation::Source& source, Size3 point, int axes) {
  constexpr std::int64_t near = 16;
  if (!source.point) return fmt::format("{}[{}]", source.array, source.index);
  std::vector<std::string> parts;
  for (int axis = 0; axis < axes; ++axis) {
    const auto apart = static_cast<std::int64_t>((*source.point)[axis] - point[axis]);
    if (std::abs(apart) > near) return source.array + tuple(*source.point, axes);
    parts.push_back(apart == 0 ? std::string(1, axis_name(axis))
                               : fmt::format("{}{}{}", axis_name(axis), apart < 0 ? "−" : "+",
                                             std::abs(apart)));
  }
  return fmt::format("{}({})", source.array, fmt::join(parts, ","));
}

/// As many as fit on so many lines.
std::vector<std::string> source_lines(const Explanation& told, int axes, Font font, float most,
                                      std::size_t count) {
  if (told.source_count == 0) return {"It comes from no input."};
  std::vector<std::string> lines{fmt::format("{} {}:", told.only_read ? "The thread read" : "From",
                                             counted(told.source_count, "input"))};
  std::size_t listed = 0;
  for (const Explanation::Source& source : told.sources) {
    std::string item = "   " + source_name(source, *told.point, axes);
    if (!source.value.empty()) item += " = " + source.value;
    const bool is_last_line = lines.size() == count;
    const bool has_more = is_last_line && listed + 1 < told.source_count;
    if (width(lines.back() + item + (has_more ? "   and 000 more" : ""), font) > most) {
      if (is_last_line) break;
      lines.emplace_back(trimmed(item));
    } else {
      lines.back() += item;
    }
    ++listed;
  }
  if (listed < told.source_count)
    lines.back() += fmt::format("   and {} more", grouped(told.source_count - listed));
  return lines;
}

std::string writer_words(const Subject& subject, const Explanation& told) {
  const KernelResult& result = *subject.result;
  if (!told.point) return "This thread writes nothing to " + result.buffer().name;
  const std::string value = fmt::format("{}{} = {}", result.buffer().name,
                                        tuple(*told.point, rank(result.size)), told.value);
  const char* colour = subject.iterated->firsts.size() > 1 ? " in red" : "";
  if (told.writer)
    return fmt::format("{}{}, written by {}", value, colour, describe(*told.writer, result.launch));
  if (result.step == 0 || result.stopped || !result.buffer().written) return value + colour;
  return value + colour +
         (result.division.is_known() ? ": no thread writes it" : ": its writer is not known");
}

void add_explanation(Page& page, const Subject& subject) {
  constexpr float margin = 14, line = 22;
  const Explanation& told = *subject.explanation;
  const Style& style = page.style();
  const float most = page.remaining().size().x - 2 * margin;
  const Font strong{page.narrow() ? 16.0F : 18.0F, Face::bold}, plain{16}, mono{15, Face::mono};
  std::vector<std::tuple<std::string, Font, Colour>> rows;
  for (std::string& text : wrapped(writer_words(subject, told), strong, most))
    rows.emplace_back(std::move(text), strong, style.ink);
  if (told.writer && subject.scene.formulas) {
    rows.emplace_back(fmt::format("{}:{}  {}", std::filesystem::path(told.file).filename().string(),
                                  told.line, told.code),
                      mono, style.muted);
    // The card keeps its height while the values change.
    auto lines = source_lines(told, rank(subject.result->size), plain, most, 2);
    lines.resize(told.source_count > 3 ? 2 : lines.size());
    for (std::string& text : lines) rows.emplace_back(std::move(text), plain, style.ink);
  }
  const Box card = page.set_aside(page.take_bottom(line * static_cast<float>(rows.size()) + 14));
  page.add(Rect{.box = card, .colour = style.surface, .radius = 8});
  glm::vec2 pen = card.min + glm::vec2(margin, 18);
  for (const auto& [text, font, colour] : rows) {
    if (!text.empty())
      page.add(placed(shortened(text, font, most), pen, anchor::left, font, colour));
    pen.y += line;
  }
  page.take_bottom(4);
}

}  // namespace

Track steps_track(const Subject& subject) {
  return {subject.result ? subject.scene.kernel.call.steps() : 0};
}

void add_step_captions(Page& page, const Subject& subject) {
  add_steps_heading(page, subject);
  const Track track = steps_track(subject);
  add_track(page, track, std::min(step_on_show(subject), track.last),
            step_words(subject, track.last));
  if (subject.explanation) add_explanation(page, subject);
}

}  // namespace dim3viz
