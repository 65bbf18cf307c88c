#include <fmt/format.h>
#include "app/commands/commands.h"
#include "app/commands/progress_line.h"
#include "app/commands/repeat_report.h"
#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "display/window_path.h"
#include "export/saved_scene.h"
#include "lesson/lesson_export.h"
#include "lesson/library.h"
#include "scene/carried.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

void tell(const std::string& notice) {
  if (!notice.empty()) fmt::print(stderr, "dim3viz: {}\n", notice);
}

/// Lends `work` a painter of the path that is wanted, and returns the path that finished the work.
RenderPath with_painter(RenderPath renderer, const std::function<void(BandPainter&)>& work) {
  std::optional<GlWindow> window;
  if (renderer == RenderPath::interop) open_hidden_window(window, renderer);
  const PathChoice choice = window ? choose_window_path(renderer) : choose_host_path(renderer);
  const auto device =
      window && choice.device ? make_interop_painter(*choice.device) : make_painter(choice);
  BandPainter painter(*device);
  work(painter);
  tell(device->notice());
  if (painter.failure().empty()) return choice.path;
  tell("the GPU failed, so the CPU finished the picture: " + painter.failure());
  return RenderPath::cpu;
}

Format format_for(const ExportOptions& options) {
  if (is_lesson_file(options.output))
    throw std::invalid_argument(
        "Only a whole lesson can be written as a .lesson file. Give --lesson NAME, and no --page.");
  const auto format = format_of(options.output);
  if (!format) {
    throw std::invalid_argument(
        fmt::format("Cannot write {}: that format is unknown. End the name in .png, .svg, .pdf, "
                    ".gif or .html, or in .json for the scene.",
                    options.output));
  }
  const Animation& animation = options.settings.animation;
  if (format != Format::gif && format != Format::html &&
      (!animation.what.empty() || animation.frames || animation.seconds))
    throw std::invalid_argument(
        "Only a GIF or a web page is animated. End the name in .gif or .html.");
  return *format;
}

/// Returns the keys that it adds to the report.
Json draw_lesson(const Lesson& lesson, const FieldValues& overrides, const ExportOptions& options,
                 RenderPath renderer) {
  const LessonExport job{lesson,           overrides,      format_for(options),
                         options.settings, options.output, is_numbered(options.output)};
  Progress progress;
  const ProgressLine line(progress);
  ExportedLesson result;
  const RenderPath path = with_painter(renderer, [&](BandPainter& painter) {
    result = export_lesson(job, present_hardware(), painter, progress);
  });
  for (const std::string& notice : result.notices) tell(notice);
  const glm::ivec2 size = options.settings.size_for(job.format);
  return {{"size", {size.x, size.y}}, {"renderer", name_of(path)}, {"files", result.files}};
}

}  // namespace

int run_export(const Slide& slide, const ExportOptions& options, RenderPath renderer, bool json) {
  const Subject& subject = slide.subject;
  const Format format = format_for(options);
  Progress progress;
  const ProgressLine line(progress);
  OutputFile file(options.output);
  Json report{{"output", options.output}};
  if (format == Format::json) {
    write_scene(subject.scene, file);
    tell(carried_notice(subject.scene));
  } else {
    glm::ivec2 size{0};
    std::string notice;
    report["renderer"] = name_of(with_painter(renderer, [&](BandPainter& painter) {
      notice = write_slide(slide, format, options.settings, painter, file, progress, &size);
    }));
    report["size"] = {size.x, size.y};
    for (const std::string& news :
         {subject.volume ? subject.volume->note : "", notice, unfilled_notice(slide)})
      tell(news);
  }
  file.commit();

  if (json) {
    if (subject.run) report.update(json_of_run(*subject.run));
    add_result(report, subject);
    report["findings"] = json_findings(subject.findings);
    print_json(report);
    return 0;
  }
  for (const Finding& finding : subject.findings) {
    if (finding.severity != Severity::note) print_finding(stderr, finding);
  }
  if (subject.run && !subject.result && subject.run->passes.back().shortfall)
    tell(sample_notice(subject.run->passes.back()));
  return 0;
}

int run_lesson_export(const ChosenLesson& chosen, const SceneOptions& scene,
                      const ExportOptions& options, RenderPath renderer, bool json) {
  const Lesson& lesson = chosen.lesson;
  const std::size_t pages = pages_of(lesson).size();
  const bool numbered = is_numbered(options.output), copied = is_lesson_file(options.output);
  if (chosen.page_given && numbered)
    throw std::invalid_argument("--page asks for one page, and %d for all. Leave one out.");
  const auto format = format_of(options.output);
  if (chosen.page_given ||
      !(numbered || copied || format == Format::pdf || format == Format::html)) {
    const int status = run_export({load_subject(scene), asking_on(lesson, chosen.place())}, options,
                                  renderer, json);
    if (!chosen.page_given) {
      tell(fmt::format(
          "that is page {} of {}. For all of them, write a .pdf or an .html, or put %d in the "
          "name: -o {}-%d.png",
          chosen.page + 1, pages, lesson.name));
    }
    return status;
  }
  Json report{{"output", options.output}, {"pages", pages}};
  if (copied) {
    Lesson copy = lesson;
    for (Step& step : copy.steps) step.scene = scene_of(step, overrides(scene));
    write_lesson(copy, options.output);
    for (const std::string& notice : carried_notices(copy)) tell(notice);
  } else {
    report.update(draw_lesson(lesson, overrides(scene), options, renderer));
  }
  report["findings"] = Json::array();
  if (json) print_json(report);
  return 0;
}

}  // namespace dim3viz
