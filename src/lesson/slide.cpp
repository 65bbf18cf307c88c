#include "lesson/slide.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lesson/question_page.h"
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
  Page page(glm::vec2(pixels) / pixels_per_unit(pixels, text), slide.subject.scene.theme);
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

std::string write_slide(const Slide& slide, Format format, const ExportSettings& settings,
                        BandPainter& painter, OutputFile& file, Progress& progress) {
  if (!slide.asking || format == Format::json)
    return write_export(slide.subject, format, settings, painter, file, progress);
  if (format == Format::gif)
    throw std::invalid_argument("A question cannot be animated. Choose a format other than GIF.");
  return write_figure(draw(slide, settings.size_for(format)), slide.subject.scene, format, settings,
                      painter, file, progress);
}

}  // namespace dim3viz
