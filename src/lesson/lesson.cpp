#include "lesson/lesson.h"

#include "base/text.h"
#include "scene/carried.h"
#include "scene/fields.h"

namespace dim3viz {

std::vector<std::string> accepted_answers(std::string_view answer) {
  std::vector<std::string> answers;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= answer.size(); ++at) {
    if (answer.substr(at).starts_with("||")) {
      ++at;
    } else if (at == answer.size() || answer[at] == '|') {
      if (const auto one = trimmed(answer.substr(start, at - start)); !one.empty())
        answers.emplace_back(one);
      start = at + 1;
    }
  }
  return answers;
}

std::vector<LessonPage> pages_of(const Lesson& lesson) {
  std::vector<LessonPage> pages;
  for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
    if (!lesson.steps[step].question.text.empty()) pages.push_back({step, true});
    pages.push_back({step, false});
  }
  return pages;
}

std::set<std::string> carried_notices(const Lesson& lesson) {
  std::set<std::string> notices;
  for (const Step& step : lesson.steps) notices.insert(carried_notice(step.scene));
  notices.erase("");
  return notices;
}

Scene scene_of(const Step& step, const FieldValues& options) {
  Scene scene = step.scene;
  assign_all(scene, options, "--");
  return scene;
}

}  // namespace dim3viz
