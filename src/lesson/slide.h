#pragma once

#include "lesson/lesson.h"
#include "web/web_page.h"

namespace dim3viz {

/// A question as it is put: nothing of the step's figure, title or caption is on its page.
struct Asking {
  std::string lesson_title;
  Question question;

  bool operator==(const Asking&) const = default;
};

std::optional<Asking> asking_on(const Lesson& lesson, LessonPage page);

/// What is on show: a subject's figure, or the question that comes before it.
struct Slide {
  Subject subject;
  std::optional<Asking> asking;
};

Figure draw(const Slide& slide, glm::ivec2 pixels, TextSize text = TextSize::normal,
            const std::optional<Size3>& hovered = std::nullopt);

/// Names the placeholders that have no answer; "" if there are none.
std::string unfilled_notice(const Slide& slide);

/// Empty unless the slide asks.
std::optional<WebQuestion> web_question(const Slide& slide);

/// As `write_export`, and for a web page too. A question's picture carries the scene that answers
/// it.
std::string write_slide(const Slide& slide, Format format, const ExportSettings& settings,
                        BandPainter& painter, OutputFile& file, Progress& progress,
                        glm::ivec2* written = nullptr);

}  // namespace dim3viz
