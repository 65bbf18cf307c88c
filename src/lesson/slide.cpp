#include "lesson/slide.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "lesson/question_page.h"
#include "scene/carried.h"
#include "scene/scene_json.h"
#include "views/facts/facts.h"
#include "views/views.h"

namespace dim3viz {

std::optional<Asking> asking_on(const Lesson& lesson, LessonPage page) {
  if (!page.asks) return std::nullopt;
  return Asking{lesson.title, lesson.steps.at(page.step).question};
}

Figure draw(const Slide& slide, glm::ivec2 pixels, TextSize text,
            const std::optional<Size3>& hovered) {
  if (!slide.asking) return draw(slide.subject, pixels, text, hovered);
  const Question& question = slide.asking->question;
  Page page(page_size(pixels, text), slide.subject.scene.theme);
  add_question(page, slide.asking->lesson_title,
               {filled(question.text, slide.subject), filled(question.code, slide.subject)});
  const Viewport viewport = fixed_viewport(page.remaining());
  return std::move(page).finish(viewport);
}

std::string unfilled_notice(const Slide& slide) {
  std::vector<std::string> unfilled;
  if (slide.asking) {
    filled(slide.asking->question.text, slide.subject, &unfilled);
    filled(slide.asking->question.code, slide.subject, &unfilled);
    filled(slide.asking->question.answer, slide.subject, &unfilled);
  } else {
    filled_words(slide.subject, &unfilled);
  }
  if (unfilled.empty()) return "";
  return fmt::format(
      "This scene has no value for {}. The manual's page on lessons lists the placeholders.",
      fmt::join(unfilled, ", "));
}

std::optional<WebQuestion> web_question(const Slide& slide) {
  if (!slide.asking) return std::nullopt;
  const Question& question = slide.asking->question;
  WebQuestion asked{filled(question.text, slide.subject), filled(question.code, slide.subject)};
  for (const std::string& answer : accepted_answers(question.answer)) {
    // An answer with a gap in it would call a right prediction wrong.
    std::vector<std::string> unfilled;
    std::string text = filled(answer, slide.subject, &unfilled);
    if (unfilled.empty()) asked.answers.push_back(std::move(text));
  }
  return asked;
}

std::string write_slide(const Slide& slide, Format format, const ExportSettings& settings,
                        BandPainter& painter, OutputFile& file, Progress& progress,
                        glm::ivec2* written) {
  const Scene& scene = slide.subject.scene;
  if (format == Format::html) {
    WebPage page(slide.asking ? slide.asking->lesson_title : filled_words(slide.subject).title,
                 {&scene, 1}, settings);
    const std::string notice = page.add(slide.subject, web_question(slide), painter,
                                        [&](double done) { progress.report(done); });
    page.write(Enclosed::scene, scene_to_json(scene, file.folder()), file);
    if (written != nullptr) *written = settings.size_for(format);
    return std::string(trimmed(notice + " " + carried_notice(scene)));
  }
  if (!slide.asking || format == Format::json)
    return write_export(slide.subject, format, settings, painter, file, progress, written);
  if (format == Format::gif)
    throw std::invalid_argument("A question cannot be animated. Choose a format other than GIF.");
  const auto screen = settings.screen_for(format);
  return write_figure(draw(slide, screen.pixels, screen.text), scene, format, settings, painter,
                      file, progress, written);
}

}  // namespace dim3viz
