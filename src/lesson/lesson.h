#pragma once

#include <set>

#include "scene/scene.h"

namespace dim3viz {

/// What the class is asked before it sees a step's figure.
struct Question {
  static constexpr std::size_t most_text = 300, most_code = 800, most_answer = 200;  ///< Bytes.

  std::string text;  ///< Empty if nothing is asked.
  std::string code;  ///< Lines.
  /// What a web page checks a typed prediction against: `4 | four`. It may be empty.
  std::string answer;

  bool operator==(const Question&) const = default;
};

/// The answers that a lone `|` separates.
std::vector<std::string> accepted_answers(std::string_view answer);

/// A figure, whose title and caption are what the step has to say.
struct Step {
  static constexpr std::size_t most_notes = 2000;  ///< Bytes.

  Question question;
  Scene scene;
  std::string notes;  ///< For the speaker. They are on no page.

  bool operator==(const Step&) const = default;
};

struct Lesson {
  static constexpr std::size_t most_steps = 200, most_title = 60, most_summary = 200;

  std::string name;            ///< What its files are called.
  std::filesystem::path file;  ///< Empty if it is built in, or has never been saved.
  std::size_t digest = 0;      ///< Of the file, when it was last read or saved.
  std::string title;
  std::string summary;
  std::size_t cover = 0;    ///< The step on its thumbnail.
  std::vector<Step> steps;  ///< At least one.

  bool operator==(const Lesson&) const = default;
};

/// A step that asks has two pages: its question, and then its figure.
struct LessonPage {
  std::size_t step = 0;
  bool asks = false;

  bool operator==(const LessonPage&) const = default;
};

std::vector<LessonPage> pages_of(const Lesson& lesson);

/// What to tell the user who saves it, about the sources that it includes.
std::set<std::string> carried_notices(const Lesson& lesson);

/// A step's scene, with the command line's options over it. Throws std::invalid_argument.
Scene scene_of(const Step& step, const FieldValues& options);

}  // namespace dim3viz
