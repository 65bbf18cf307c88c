#include "app/lesson_options.h"

#include <fmt/format.h>

#include "export/saved_scene.h"
#include "lesson/library.h"
#include "scene/permission.h"

namespace dim3viz {

std::optional<ChosenLesson> choose_lesson(const LessonOptions& options, SceneOptions& scene,
                                          bool for_window) {
  const auto file = std::ranges::find_if(scene.files, holds_lesson);
  if (!options.name && file == scene.files.end()) {
    if (options.page)
      throw std::invalid_argument("--page is a page of a lesson. Add --lesson NAME.");
    return std::nullopt;
  }
  if (scene.files.size() > (options.name ? 0U : 1U))
    throw std::invalid_argument(
        "A lesson has its own scenes. Name the lesson alone, without another FILE.");

  ChosenLesson chosen{options.name ? find_lesson(*options.name) : read_lesson(*file)};
  const auto pages = pages_of(chosen.lesson);
  if (options.page && (*options.page < 1 || *options.page > pages.size())) {
    throw std::invalid_argument(fmt::format("--page: this lesson has no page {}. Use 1 to {}.",
                                            *options.page, pages.size()));
  }
  chosen.page_given = options.page.has_value();
  chosen.page = options.page.value_or(!for_window && pages.front().asks ? 2 : 1) - 1;
  scene.files.clear();
  for (Step& step : chosen.lesson.steps) {
    note_inputs(step.scene);
    if (scene.trust) trust(step.scene);
  }
  scene.lesson_page = chosen.lesson.steps[chosen.place().step].scene;
  return chosen;
}

}  // namespace dim3viz
