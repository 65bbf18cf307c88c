#pragma once

#include "display/side_window.h"
#include "lesson/player.h"

namespace dim3viz {

/// The speaker's own window: the step's notes, the expected answer, and what comes next.
class NotesWindow {
 public:
  explicit NotesWindow(const GlWindow& main) : window_(main, "Speaker notes", {760, 480}) {}

  /// Paints it again if need be. Returns false once the user has closed it.
  bool follow(const Player& player, const Subject& subject);

 private:
  struct Words {
    std::string heading, answer, notes, next;
    Theme theme = Theme::light;

    bool operator==(const Words&) const = default;
  };

  void paint();

  SideWindow window_;
  Words words_;
};

/// Those of the current step, with their placeholders filled in once its figure has loaded.
std::string notes_on_show(const Player& player, const Subject& subject);

}  // namespace dim3viz
