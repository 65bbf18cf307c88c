#include "views/timeline/timeline_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"
#include "base/text.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"
#include "views/program/narration.h"
#include "views/timeline/graph_figure.h"
#include "views/timeline/kernels_figure.h"
#include "views/timeline/rows_figure.h"
#include "views/timeline/wording.h"

namespace dim3viz {
namespace timeline {
namespace {

/// The first few of both accounts, since a file may have any number.
std::string notes_of(const Sight& sight) {
  constexpr std::size_t most = 4;
  std::vector<std::string> notes;
  for (const auto* chronicle : {&sight.chronicles->modelled, &sight.chronicles->measured}) {
    if (!*chronicle) continue;
    for (const std::string& note : (*chronicle)->activity->notes) {
      if (notes.size() == most) break;
      notes.push_back(shortened(story::printable(note), {16}, 2200));
    }
  }
  if (notes.empty() && !sight.accounts.empty() && !sight.foremost().chronicle->has_work())
    return "There are no GPU events, so only the host is shown.";
  return fmt::to_string(fmt::join(notes, " "));
}

void add_notes(Page& page, const std::string& notes) {
  if (notes.empty()) return;
  const glm::vec2 padding(14, 6);
  Paragraph words(page.remaining().size().x - 2 * padding.x);
  words.append(notes, {page.narrow() ? smallest_text : 16}, page.style().warning);
  const Box box = page.set_aside(page.take_top(words.height() + 2 * padding.y));
  page.add(Rect{.box = box, .colour = page.style().warning_surface, .radius = 8});
  words.add_to(page, box.min + padding);
  page.take_top(4);
}

std::string absence(const Sight& sight) {
  if (!sight.chronicles->recording->has_run)
    return "The program has not run yet. Run it in the window, or record it with dim3viz run "
           "--record.";
  const std::string notes = notes_of(sight);
  return notes.empty() ? "This recording has no calls of CUDA and no GPU events." : notes;
}

void add_pipeline_heading(Page& page, const Sight& sight) {
  const Chronicle& chronicle = *sight.accounts.front().chronicle;
  const double serial = sight.pipeline->serial_time(), gain = serial / elapsed(chronicle);
  add_heading(page,
              gain >= 1.05 ? fmt::format("Overlap makes the pipeline {:.1f} times as fast", gain)
                           : "The pipeline gains nothing from overlap",
              fmt::format("It takes {}, and its copies and kernels add up to {}. {}",
                          timed::duration_text(elapsed(chronicle)), timed::duration_text(serial),
                          page.narrow() ? "" : path_sentence(chronicle)));
}

std::string busy_words(const timed::Summary& summary) {
  if (summary.devices.size() > 1) return timed::busy_sentence(summary);
  if (summary.devices.empty()) return "";
  const auto [device, time, busy] = summary.devices.front();
  return fmt::format("The GPU is busy for {} of {}.", timed::share_text(busy, time),
                     timed::duration_text(time));
}

void add_recording_heading(Page& page, const Subject& subject, const Sight& sight) {
  const Chronicle& chronicle = *sight.foremost().chronicle;
  const TimelineFigure figure = timeline_figure(subject.scene);
  constexpr const char* titles[] = {"What ran when", "A CUDA graph", "Kernels by time"};
  std::string summary = busy_words(chronicle.summary);
  if (figure == TimelineFigure::kernels && chronicle.summary.sparse_launches > 0) {
    summary = timed::sparse_sentence(chronicle.summary);
  } else if (figure == TimelineFigure::graph) {
    summary = "One call launches all the nodes. Each starts when those that lead to it have ended.";
  } else if (figure == TimelineFigure::rows && !page.narrow()) {
    summary += " " + path_sentence(chronicle);
  }
  if (sight.accounts.size() > 1 && figure != TimelineFigure::graph) {
    summary = figure == TimelineFigure::rows
                  ? "Both have one scale, and the start of their first work is lined up."
                  : (chronicle.activity->measured() ? "Measured: " : "Modelled: ") + summary;
  }
  add_heading(page,
              fmt::format("{} in {}", titles[static_cast<int>(figure)], name_of_recording(subject)),
              summary);
}

Viewport add_figure(Page& page, const Subject& subject) {
  const Scene& scene = subject.scene;
  const Box area = page.remaining();
  const auto sight = std::make_shared<Sight>(sight_of(subject));
  if (sight->accounts.empty()) {
    add_excuse(page, "There are no times to show", absence(*sight));
    return fixed_viewport(area);
  }
  if (!scene.program.range && scene.camera.focus != Focus::free)
    sight->range.to = sight->range.from + page.most("time", sight->range.length());
  const bool clickable = page.partner == nullptr || subject.beside != nullptr;
  // A page with a title of its own needs no second one.
  const bool titled = !(clickable ? scene : page.partner->scene).words.title.empty();
  if (!titled)
    sight->pipeline ? add_pipeline_heading(page, *sight)
                    : add_recording_heading(page, subject, *sight);
  add_notes(page, notes_of(*sight));

  const TimelineFigure figure = timeline_figure(scene);
  if (figure == TimelineFigure::kernels) {
    add_kernels(page, *sight, clickable);
    return fixed_viewport(area);
  }
  Explanation explanation = explain(*sight, scene.program.span);
  if (figure == TimelineFigure::graph)
    explanation.sentence =
        explanation.headline.empty() ? "Outlined nodes are on the critical path." : "";
  const bool has_card = !page.bare && scene.formulas && explanation.account->chronicle->has_work();
  if (has_card) add_card(page, *sight, explanation, !titled, clickable && !titled);
  if (figure == TimelineFigure::rows)
    return add_rows(page, scene, sight, explanation, has_card, clickable);

  // A model knows a graph's edges, which a measurement can only suggest.
  const Account& first = sight->accounts.front();
  const Account& account = explanation.account->selected == none && !first.chronicle->graphs.empty()
                               ? first
                               : *explanation.account;
  if (const charted::GraphRun* graph = graph_in_sight(*sight, account)) {
    add_graph(page, page.remaining(), sight, account, *graph, clickable);
  } else {
    add_remark(page, "This program launched no graph.");
  }
  return fixed_viewport(area);
}

}  // namespace
}  // namespace timeline

std::string name_of_recording(const Subject& subject) {
  const ProgramSource& source = subject.scene.program.source;
  if (!subject.recording->files.empty()) return story::name_of(*subject.recording);
  return source.example.empty() ? story::printable(source.recording.filename().string())
                                : source.example;
}

Viewport draw_timeline(Page& page, const Subject& subject) {
  return timeline::add_figure(page, subject);
}

}  // namespace dim3viz
