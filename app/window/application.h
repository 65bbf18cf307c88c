#pragma once

#include "app/lesson_options.h"
#include "app/window/gui.h"
#include "app/window/key_help.h"
#include "app/window/launch_panel.h"
#include "app/window/lesson_picker.h"
#include "app/window/obstacle_notice.h"
#include "app/window/open_dialog.h"
#include "app/window/opening.h"
#include "app/window/program_panel.h"
#include "app/window/recovery_notice.h"
#include "app/window/saver.h"
#include "app/window/slides.h"
#include "app/window/view_panel.h"
#include "app/window/view_strip.h"
#include "display/live_picture.h"
#include "display/presenter.h"
#include "lesson/player.h"
#include "workspace/workspace.h"

namespace dim3viz {

struct WindowOptions {
  glm::ivec2 size{1280, 720};
  std::string pictures = ".";
  std::vector<std::filesystem::path> files;  ///< The subject is the first one's.
  FieldValues overrides;
  std::optional<ChosenLesson> lesson;  ///< Or the subject is its page's.
  bool lesson_on_show = true;          ///< Unless that is still to be loaded.
  bool trust = false;                  ///< For all of `files`.
  std::string stay_in;
};

/// The window and its frame loop.
class Application {
 public:
  Application(Subject subject, const WindowOptions& options, RenderPath renderer);

  /// Loads the scene in the background, and shows only its progress meanwhile. See `Opening`.
  void open_first(const Scene& scene, std::function<void(const Subject&)> check);

  /// Those that an earlier window did not get to save.
  void offer_unsaved_lessons();

  /// Until the window is closed. It sleeps whenever nothing is changing.
  void run();

  /// Takes the input, brings the picture up to date and shows it.
  void frame();

  bool is_opening() const { return opening_.has_value(); }
  Scene& scene() { return workspace_.scene(); }
  const Subject& subject() const { return workspace_.subject(); }
  const LivePicture& picture() const { return picture_; }

 private:
  void wait_for_work();
  void opening_frame(glm::vec2 size);
  void set_title(const std::string& title);
  std::vector<Binding> bindings();
  void handle_keys();
  void back_out();
  Box draw_controls(glm::vec2 size);
  void collect_results();
  void draw_panel(const Box& box);
  void draw_strip(const Box& box);
  void draw_file_buttons();
  void draw_settings();

  // In application_lessons.cpp.
  Slide slide() const { return {subject(), asking()}; }
  std::optional<Asking> asking() const;
  bool editing() const { return player_ && player_->editing(); }
  std::string position() const;
  void open_files(const std::vector<std::filesystem::path>& files);
  bool start_lesson(Lesson lesson, std::size_t page = 0);
  bool leave_lesson();
  void turn_page(int by);
  void toggle_editing();
  void save_lesson();
  void autosave();
  void answer_recovery(RecoveryChoice choice);
  void find_pasted_thread();
  void draw_picker();
  void draw_lesson_bar();

  void play();
  void update_picture(glm::ivec2 pixels, const std::optional<Size3>& hovered);

  GlWindow window_;
  Canvas canvas_;
  LivePicture picture_{canvas_};
  Presenter presenter_;
  Gui gui_{window_};
  Workspace workspace_;
  Saver saver_;
  LaunchPanel launch_panel_;
  ViewStrip view_strip_;
  ViewPanel view_panel_;
  ProgramPanel program_panel_;
  OpenDialog open_dialog_;
  ObstacleNotice obstacle_notice_;
  Slides slides_;
  LessonPicker picker_;
  std::optional<Player> player_;  ///< While a lesson is open.
  Autosave autosave_;
  std::vector<Recovered> recovered_;  ///< The first is on offer.
  std::optional<Opening> opening_;
  std::optional<Asking> drawn_asking_;
  Status status_;
  std::optional<Size3> hovered_;
  bool showing_keys_ = false;
  std::string title_;
  int frames_to_settle_ = 0;
};

}  // namespace dim3viz
