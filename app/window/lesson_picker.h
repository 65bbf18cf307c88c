#pragma once

#include "app/window/thumbnails.h"
#include "lesson/lesson.h"

namespace dim3viz {

/// The built-in lessons and the user's own, as cards. Reading them and painting their thumbnails
/// happen on a worker, one at a time.
class LessonPicker {
 public:
  struct Choice {
    std::optional<Lesson> lesson;  ///< Empty for a new one.
  };

  void show() { opening_ = true; }

  /// Returns the user's choice, on the frame in which it is made.
  std::optional<Choice> draw(Theme theme);

 private:
  struct Card {
    Lesson lesson;
    std::string problem;  ///< Why it cannot be opened, in which case it has only a title.
  };

  static std::vector<Card> read_cards(Progress& progress);
  void collect();

  bool draw_card(std::size_t card, Theme theme, float width);
  std::optional<Choice> draw_cards(Theme theme);

  bool opening_ = false;
  std::vector<Card> cards_;
  Thumbnails thumbnails_;
  std::size_t current_ = 0;  ///< Chosen by the arrow keys or the mouse.
  std::unique_ptr<Job<std::vector<Card>>> reading_;
};

}  // namespace dim3viz
