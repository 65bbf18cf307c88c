#include "views/kernel/kernel_captions.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "subject/comparison.h"
#include "timing/summary.h"
#include "views/kernel/origins.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

std::string coverage_text(const KernelPass& pass) {
  const Count blocks = pass.options.launch.blocks();
  if (!pass.ran() || (pass.shortfall && pass.trace.blocks_run == pass.trace.blocks_chosen))
    return "";
  if (pass.trace.complete)
    return blocks == 1 ? "" : fmt::format(" · all {} blocks ran", grouped(blocks));
  return fmt::format(" · only {} of {} ran", grouped(pass.trace.blocks_run),
                     counted(blocks, "block"));
}

std::string gpu_text(const Subject& subject, unsigned pass) {
  if (!subject.timing) return "";
  const KernelTiming& timing = *subject.timing;
  if (!timing.failure.empty()) return " · not run on a GPU: " + timing.failure;
  if (pass >= timing.passes.size() || !timing.passes[pass].milliseconds) return "";
  const bool close = std::ranges::all_of(
      timing.findings, [](const Finding& finding) { return finding.code == Code::gpu_rounding; });
  const char* outputs = timing.findings.empty() ? ", same outputs"
                        : close                 ? ", same but for rounding"
                                                : ", other outputs";
  return fmt::format(" · {}: {}{}", timing.device,
                     timed::duration_text(1000 * *timing.passes[pass].milliseconds),
                     timing.compared ? outputs : "");
}

/// One line, or two if the origins do not fit after the summary. The mouse gets all the origins.
void add_summary(Page& page, const KernelRun& run, unsigned pass, const std::string& summary) {
  const float most = page.remaining().size().x;
  const Font font{page.narrow() ? 16.0F : 17.0F};
  const std::string origins = brief_origins(run, pass, font, most),
                    both = summary + " · " + origins;
  Paragraph words(most);
  if (width(both, font) <= most) {
    words.append(both, font, page.style().muted);
  } else {
    words.append(summary, font, page.style().muted);
    words.append(origins, font, page.style().muted);
  }
  const Box box = page.take_top(static_cast<float>(page.most("summary", words.height())));
  words.add_to(page, box.min);
  page.add_link({box, [hint = all_origins(run, pass)](glm::vec2) { return Link::Target{hint}; }});
  page.take_top(6);
}

/// A bare page keeps it only if there is a difference to explain.
void add_comparison(Page& page, const Comparison& comparison) {
  const bool differs = std::ranges::any_of(
      comparison.outputs, [](const Comparison::Output& output) { return output.count > 0; });
  if (comparison.summary.empty() || (page.bare && !differs)) return;
  constexpr glm::vec2 margin{14, 5};
  const Style& style = page.style();
  const Colour success = hex(0x009e73);
  Paragraph words(page.remaining().size().x - 2 * margin.x);
  words.append(comparison.summary, {page.narrow() ? 15.0F : 17.0F, Face::bold},
               comparison.solved ? mix(success, style.ink, 0.45F) : style.ink);
  const Box box = page.set_aside(page.take_top(words.height() + 2 * margin.y));
  page.add(Rect{.box = box,
                .colour = comparison.solved ? mix(success, style.background, 0.8F) : style.surface,
                .radius = 8});
  words.add_to(page, box.min + margin);
  page.take_top(4);
}

}  // namespace

void add_kernel_heading(Page& page, const Subject& subject, std::optional<unsigned> which,
                        const std::string& about) {
  const unsigned index = which.value_or(0);
  const KernelRun& run = *subject.run;
  const KernelPass& pass = run.passes[index];
  std::string title = print_call(pass.kernel->name, pass.options.launch);
  if (const std::size_t count = run.passes.size(); count > 1)
    title = which ? fmt::format("{} of {}: {}", index + 1, count, title)
                  : fmt::format("{}, then {} more", title, count - 1);
  const bool written = subject.code->compiled.mode() == Mode::written;
  if (!page.bare) {
    add_title(page, title + stand_in_note(subject));
    add_summary(page, run, index,
                fmt::format("{} · {}{}{}", about, written ? "as written" : "optimised",
                            coverage_text(pass), gpu_text(subject, index)));
  } else if (run.records.empty()) {
    add_remark(page, about);
  } else if (subject.drawn != Subject::Drawn::as_asked) {
    add_remark(page, "Shown: " + title + stand_in_note(subject));
  }
  add_sample_warning(page, run);
  if (subject.comparison) add_comparison(page, *subject.comparison);
  std::vector<Finding> findings = subject.findings;
  std::erase_if(findings,
                [](const Finding& finding) { return finding.severity == Severity::note; });
  if (findings.size() > 1)
    findings.front().fix += fmt::format(" ({} more)", counted(findings.size() - 1, "finding"));
  if (!findings.empty()) add_banner(page, findings);
}

void add_track(Page& page, const Track& track, unsigned position, const std::string& words) {
  if (page.bare) return;
  const Style& style = page.style();
  const Box strip = page.take_bottom(44);
  const float left = strip.min.x + 8, length = strip.size().x - 16, y = strip.max.y - 8;
  const auto x_of = [&](unsigned step) {
    return left + length * static_cast<float>(step) / static_cast<float>(std::max(track.last, 1U));
  };
  const Font font = fitted(words, {16}, strip.size().x);
  page.add(placed(shortened(words, font, strip.size().x), strip.min + glm::vec2(0, 14),
                  anchor::left, font, style.ink));
  page.add(Path{{{left, y}, {left + length, y}}, style.surface, 6});
  page.add(Path{{{left, y}, {x_of(position), y}}, style.accent, 6});
  float last = -10;
  for (const unsigned mark : track.marks) {
    if (x_of(mark) < last + 4) continue;
    last = x_of(mark);
    page.add(Path{{{last, y - 7}, {last, y + 7}}, style.muted, 1.5F});
  }
  const glm::vec2 knob(x_of(position), y);
  page.add(Rect{.box = Box{knob, knob}.grown(8), .colour = style.accent, .radius = 8});
  page.add_link({Box{{left, y}, {left + length, y}}.grown(12),
                 [left, length, steps = track.last](glm::vec2 point) {
                   const long step = std::lround(std::clamp((point.x - left) / length, 0.0F, 1.0F) *
                                                 static_cast<double>(steps));
                   return Link::Target{fmt::format("Step {}", step),
                                       {{"step", std::to_string(step)}}};
                 },
                 true});
}

void add_apology(Page& page, const std::string& text) {
  Paragraph words(std::min(640.0F, page.remaining().size().x));
  words.append(text, {20}, page.style().muted);
  words.add_to(page, page.remaining().centre() - glm::vec2(words.width(), words.height()) / 2.0F);
}

std::string block_name(Dim3 block, const Launch& launch) {
  return "block " + tuple(block, rank(launch.grid));
}

std::string line_name(const sim::Program& program, unsigned line) {
  const bool elsewhere = line == 0 || program.lines[line].file != program.lines[1].file;
  return elsewhere ? program.place(line) : fmt::format("line {}", program.lines[line].number);
}

std::string element_name(const std::string& array, Size3 size, std::uint64_t index) {
  Size3 place = unravel(index, size);
  // Past the end, it is the outermost index that is too large.
  if (rank(size) == 2) place.y = index / size.x;
  if (rank(size) == 1) place.x = index;
  std::string name = array;
  for (int axis = rank(size); axis-- > 0;) name += fmt::format("[{}]", place[axis]);
  return name;
}

std::string number_text(double value, Font font, float most) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  if (const std::string text = fmt::format("{:.0f}", value); whole && width(text, font) <= most)
    return text;
  // Rounding must not make a fraction look whole, or a large number lose its size.
  for (const int digits : {std::abs(value) < 1 ? 3 : 6, 4, 3, 2}) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    if (const auto zero = text.find("0."); zero <= 1 && (zero == 0 || text[0] == '-') &&
                                           std::max(width(text, font), width("0.000", font)) > most)
      text.erase(zero, 1);
    if (width(text, font) <= most) return text;
  }
  return "";
}

std::string timing_caveat(const Scene& scene, double milliseconds) {
  if (milliseconds < 0.02) return "Most of this time is the cost of launching: use more data.";
  return scene.kernel.source.mode == Mode::optimised
             ? ""
             : "A debug build is slow: choose the optimised mode.";
}

unsigned followed_warp(const Subject& subject) {
  return subject.selected ? warp_of(subject.launch, *subject.selected) : 0;
}

}  // namespace dim3viz
