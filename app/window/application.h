#pragma once

#include "app/window/desk.h"
#include "app/window/figure_menu.h"
#include "app/window/gui.h"
#include "app/window/lesson_editor.h"
#include "app/window/obstacle_notice.h"
#include "app/window/opening.h"
#include "app/window/podium.h"
#include "app/window/puzzle_bar.h"
#include "app/window/side_panel.h"
#include "display/presenter.h"

namespace dim3viz {

/// The window's frame loop, and how its parts are laid out.
class Application {
 public:
  Application(Subject subject, const WindowOptions& options, RenderPath renderer);

  /// Loads the scene in the background, and shows only its progress meanwhile. See `Opening`.
  void open_first(const Scene& scene, std::function<void(const Subject&)> check);

  /// Those that an earlier window did not get to save.
  void offer_unsaved_lessons() { session_.offer_unsaved_lessons(); }

  /// Until the window is closed. It sleeps whenever nothing is changing.
  void run();

  /// Takes the input, brings the picture up to date and shows it.
  void frame();

  bool is_opening() const { return opening_.has_value(); }
  Scene& scene() { return session_.scene(); }
  const Subject& subject() const { return session_.subject(); }
  Desk& desk() { return desk_; }
  const LivePicture& picture() const { return desk_.picture; }

 private:
  void wait_for_work();
  void remember_size();
  void opening_frame(glm::vec2 size);
  void set_title(const std::string& title);
  Box draw_controls(glm::vec2 size);
  std::optional<Size3> take_figure_input(const Placement& placement);
  void draw_overlays(const Placement& placement);
  void update_picture(glm::ivec2 pixels, const std::optional<Size3>& hovered);
  void follow_page();
  void collect_results();

  Desk desk_;
  Session& session_ = desk_.session;
  Presenter presenter_;
  Gui gui_{desk_.window};
  SidePanel panel_;
  LessonEditor lesson_editor_;
  PuzzleBar puzzle_bar_;
  Podium podium_;
  FigureMenu figure_menu_;
  ObstacleNotice obstacle_notice_;
  std::optional<Opening> opening_;
  std::optional<Asking> drawn_asking_;
  TextSize drawn_text_ = TextSize::normal;
  std::optional<Size3> hovered_;
  std::string title_, page_;
  glm::ivec2 remembered_size_{0};
  int frames_to_settle_ = 0;
  bool was_waiting_ = false;
};

}  // namespace dim3viz
