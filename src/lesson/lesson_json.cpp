#include "lesson/lesson_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/text.h"
#include "scene/carried.h"
#include "scene/fields.h"
#include "scene/json_text.h"
#include "scene/scene_json.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* sources_key = "sources";

/// The keys of a scene that hold files' texts. A step names each by its place in the lesson's list.
constexpr std::array text_keys{"sources", "against-sources", "edits"};

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

void check_keys(const Json& object, std::initializer_list<std::string_view> keys) {
  if (!object.is_object()) throw std::invalid_argument("it is not an object. Put it in braces.");
  for (const auto& item : object.items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    throw std::invalid_argument(fmt::format(
        "\"{:.60}\" is not a key here. Use {}; a figure's settings go inside \"scene\".",
        item.key(), fmt::join(keys.begin(), keys.end(), ", ")));
  }
}

/// Text, or a list of its lines.
std::string lines_at(const Json& object, const char* key) {
  const Json value = object.value(key, Json(""));
  if (value.is_string()) return value;
  if (value.is_array() && std::ranges::all_of(value, &Json::is_string))
    return fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), "\n"));
  throw std::invalid_argument(fmt::format("\"{}\" must be text. Put it in quotes.", key));
}

std::string sentence_at(const Json& object, const char* key, std::size_t most_bytes) {
  std::string text = lines_at(object, key);
  for_option(key, [&] { text = parse_sentence(text, most_bytes); });
  return text;
}

/// Text that keeps its lines.
std::string passage_at(const Json& step, const char* key, std::size_t most_bytes) {
  std::string text = lines_at(step, key);
  std::erase(text, '\r');
  if (text.size() <= most_bytes) return text;
  throw std::invalid_argument(fmt::format(
      "{}: it has {} bytes, but there is room for {}. Shorten it.", key, text.size(), most_bytes));
}

/// Text or a number, or a list of those that are accepted.
std::string answer_at(const Json& step) {
  const Json value = step.value("answer", Json::array());
  std::vector<std::string> answers;
  for (const Json& one : value.is_array() ? value : Json::array({value})) {
    if (!one.is_string() && !one.is_number())
      throw std::invalid_argument("\"answer\" must be text, or a list of texts. Put it in quotes.");
    answers.push_back(one.is_string() ? one.get<std::string>() : one.dump());
  }
  std::string answer = fmt::to_string(fmt::join(answers, " | "));
  for_option("answer", [&] { answer = parse_sentence(answer, Question::most_answer); });
  return answer;
}

/// The place in a list of `size` that a key names, counting from 1.
std::size_t place_at(const Json& object, const char* key, const char* kind, std::size_t size) {
  const double number = object.contains(key) ? number_in(object[key]) : 1;
  if (number >= 1 && number <= static_cast<double>(size) && number == std::floor(number))
    return static_cast<std::size_t>(number) - 1;
  throw std::invalid_argument(fmt::format("\"{}\" is not {}. Use 1 to {}.", key, kind, size));
}

Json scene_at(const Json& object) {
  Json scene = object.value("scene", Json::object());
  if (scene.is_object()) return scene;
  throw std::invalid_argument("\"scene\" is not an object. Put its settings in braces.");
}

/// `sources` is the lesson's list of them.
Step read_step(const Json& object, Json scene, const Json& sources, const fs::path& folder) {
  check_keys(object, {"predict", "code", "answer", "notes", "scene", "sources", "against-sources",
                      "edits"});
  Step step;
  step.question.text = sentence_at(object, "predict", Question::most_text);
  step.question.code = passage_at(object, "code", Question::most_code);
  step.question.answer = answer_at(object);
  step.notes = passage_at(object, "notes", Step::most_notes);
  for (const char* key : text_keys) {
    if (!object.contains(key)) continue;
    if (!sources.is_array() || sources.empty())
      throw std::invalid_argument("the lesson has no list of \"sources\" for this step. Add one.");
    scene[key] = sources[place_at(object, key, "in the lesson's list", sources.size())];
  }
  scene.update(scene_at(object));
  step.scene = scene_from_json(text_of(scene), folder);
  return step;
}

/// Only the keys that differ from an empty scene's, where those say it all.
Json brief(const Scene& scene, const fs::path& folder) {
  const Json blank = Json::parse(scene_to_json({}, folder));
  Json whole = Json::parse(scene_to_json(scene, folder)), few{{"dim3viz", scene_version}};
  // Naming a launch would keep a kernel from taking its own.
  if (scene.kernel.own_launch) {
    for (const char* key : {"grid", "block"}) whole.erase(key);
  }
  for (const auto& [key, value] : whole.items()) {
    if (blank.value(key, Json()) != value) few[key] = value;
  }
  // Some keys reset others, which must then be set back to what looks like a default.
  const Json read_back = Json::parse(scene_to_json(scene_from_json(text_of(few), folder), folder));
  for (const auto& [key, value] : read_back.items()) {
    if (whole.contains(key) && whole[key] != value) few[key] = whole[key];
  }
  if (scene_from_json(text_of(few), folder) != scene_from_json(text_of(whole), folder)) few = whole;
  few.erase("dim3viz");
  return few;
}

/// Moves the texts that the scene carries to `sources`, unless they are there already.
Json step_json(const Step& step, Json& sources, const fs::path& folder) {
  Json object;
  if (!step.question.text.empty()) object["predict"] = step.question.text;
  if (!step.question.code.empty()) object["code"] = lines_of(step.question.code);
  if (!step.question.answer.empty()) object["answer"] = step.question.answer;
  if (!step.notes.empty()) object["notes"] = lines_of(step.notes);
  Scene current = step.scene;
  refresh_carried(current);
  Json scene = brief(current, folder);
  for (const char* key : text_keys) {
    if (!scene.contains(key)) continue;
    const auto place = std::find(sources.begin(), sources.end(), scene[key]);
    object[key] = place - sources.begin() + 1;
    if (place == sources.end()) sources.push_back(scene[key]);
    scene.erase(key);
  }
  object["scene"] = std::move(scene);
  return object;
}

}  // namespace

std::string lesson_to_json(const Lesson& lesson, const fs::path& folder) {
  Json object{{"lesson", lesson_version},
              {"dim3viz", scene_version},
              {"title", lesson.title},
              {"summary", lesson.summary},
              {"cover", lesson.cover + 1}};
  Json sources = Json::array();
  for (const Step& step : lesson.steps) object["steps"].push_back(step_json(step, sources, folder));
  if (!sources.empty()) object[sources_key] = std::move(sources);
  return text_of(object) + "\n";
}

Lesson lesson_from_json(std::string_view text, const fs::path& folder) {
  const Json object = parse_json(text, 8);
  check_version(object, "lesson", "lesson", lesson_version);
  check_keys(object,
             {"lesson", "dim3viz", "title", "summary", "cover", "scene", "steps", "sources"});
  const Json steps = object.value("steps", Json());
  if (!steps.is_array() || steps.empty() || steps.size() > Lesson::most_steps) {
    throw std::invalid_argument(
        fmt::format("\"steps\" must be a list of 1 to {} steps. Add one, or split the lesson.",
                    Lesson::most_steps));
  }
  Json common = scene_at(object);
  common["dim3viz"] = object.value("dim3viz", Json(scene_version));

  Lesson lesson{.title = sentence_at(object, "title", Lesson::most_title),
                .summary = sentence_at(object, "summary", Lesson::most_summary),
                .cover = place_at(object, "cover", "a step", steps.size())};
  const Json sources = object.value(sources_key, Json());
  for (const Json& step : steps) {
    for_option(fmt::format("step {}", lesson.steps.size() + 1),
               [&] { lesson.steps.push_back(read_step(step, common, sources, folder)); });
  }
  return lesson;
}

}  // namespace dim3viz
