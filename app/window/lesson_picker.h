#pragma once

#include "base/job.h"
#include "display/texture.h"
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

  /// With no texture, the scene could not be drawn.
  struct Thumbnail {
    Scene scene;
    glm::ivec2 size{0};
    std::unique_ptr<Texture> texture;
  };

  static std::vector<Card> read_cards(Progress& progress);
  void collect();
  const Texture* thumbnail(std::size_t card, Theme theme, glm::ivec2 size);
  bool draw_card(std::size_t card, Theme theme, float width);
  std::optional<Choice> draw_cards(Theme theme);

  bool opening_ = false;
  std::vector<Card> cards_;
  std::vector<Thumbnail> thumbnails_;  ///< One for each card.
  std::size_t current_ = 0;            ///< Chosen by the arrow keys or the mouse.
  std::size_t painted_card_ = 0;
  std::unique_ptr<Job<std::vector<Card>>> reading_;
  std::unique_ptr<Job<std::vector<Pixel>>> painting_;
};

}  // namespace dim3viz
