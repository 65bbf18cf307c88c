#include "views/program/program_view.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"
#include "views/program/buffer_card.h"
#include "views/program/host_source.h"
#include "views/program/memories.h"
#include "views/program/narration.h"
#include "views/program/notices.h"
#include "views/program/step_strip.h"

namespace dim3viz {
namespace story {
namespace {

/// It takes the same room at every step, so that the picture does not jump.
void add_narration(Page& page, const Scene& scene, const Narration& narration) {
  const float across = page.remaining().size().x;

  add_title(page, narration.headline);
  // The scene has words of its own.
  if (page.subheadings && !scene.words.caption.empty()) {
    page.take_top(6);
    return;
  }
  const std::size_t most_lines = across > 1100 ? 1 : 2;
  const Font font = fitted(narration.explanation, {page.narrow() ? 16.0F : 18.0F},
                           (most_lines == 1 ? 1 : 1.85F) * across, 15);
  std::vector<std::string> lines = wrapped(narration.explanation, font, across);
  if (lines.size() > most_lines) lines[most_lines - 1] += " " + lines[most_lines];
  lines.resize(most_lines);
  for (const std::string& line : lines) {
    const Box row = page.take_top(23);
    if (!line.empty())
      page.add(placed(shortened(line, font, across), {row.min.x, row.centre().y}, anchor::left,
                      font, page.style().muted));
  }
  page.take_top(10);
}

void add_keys(Page& page, const Box& row, const Story& story, unsigned step, const Keys& keys) {
  const Style& style = page.style();
  page.confine({row.min, row.max - glm::vec2(add_verdict(page, row, story, step) + 8, 0)});
  Legend legend(page, row.size().y);
  if (!page.bare)
    legend.add_title(fmt::format("Step {} of {}  ", grouped(step), grouped(story.last)));
  for (const auto& [maker, label] : {std::pair{Maker::host, "made by the host"},
                                     {Maker::kernel, "made by a kernel"},
                                     {Maker::memset, "set by a memset"}}) {
    if (keys.makers.contains(maker)) legend.add_swatch(colour_of(maker, style), label);
  }
  if (keys.makers.contains(Maker::nobody)) legend.add_swatch(style.rule, "? never set", true);
  if (keys.dated) legend.add_note("Pale values are as they were last seen.");
}

/// The source, over the step's findings and the program's output.
void add_words(Page& page, Box area, const Story& story, unsigned step) {
  const float height = area.size().y;
  const bool has_findings = !story.remarks(step).empty();
  if (!has_findings || height > 440)
    add_output(page, area,
               (has_findings         ? 0.15F
                : step == story.last ? 0.5F
                                     : 0.24F) *
                   height,
               story, step);
  add_findings(page, area, (page.narrow() ? 1 : 0.66F) * area.size().y, story, step);
  if (area.size().y > 40) add_host_source(page, area, story, step);
}

void add_step(Page& page, const Scene& scene, const Story& story, unsigned step) {
  if (!page.bare) add_narration(page, scene, narrate(story, step));
  const bool has_run = story.recording.has_run;
  if (has_run && !page.bare) add_step_strip(page, story, step);
  const Box keys_row = page.take_bottom(has_run ? 36 : 0);
  const glm::vec2 size = page.remaining().size();
  if (page.narrow()) {
    add_words(page, page.take_top(0.34F * size.y), story, step);
    page.take_top(8);
  } else {
    add_words(page, page.take_left(std::max(0.4F * size.x, std::min(0.46F * size.x, size.x - 680))),
              story, step);
    page.take_left(16);
  }
  const Keys keys = add_memories(page, page.remaining(), story, step);
  if (has_run) add_keys(page, keys_row, story, step, keys);
}

}  // namespace
}  // namespace story

Viewport draw_program(Page& page, const Subject& subject) {
  const Box area = page.remaining();
  const auto story = story::story_of(subject.recording);
  story::add_step(page, subject.scene, *story, story->track().position(subject.scene));
  return fixed_viewport(area);
}

Track program_track(const Subject& subject) { return story::story_of(subject.recording)->track(); }

}  // namespace dim3viz
