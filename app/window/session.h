#pragma once

#include "app/lesson_options.h"
#include "app/window/playback.h"
#include "app/window/recovery_notice.h"
#include "app/window/slides.h"
#include "lesson/player.h"
#include "subject/apply_log.h"

namespace dim3viz {

struct WindowOptions {
  std::optional<glm::ivec2> size;  ///< Or the one that it had last time.
  std::string pictures = ".";
  std::vector<std::filesystem::path> files;  ///< The subject is the first one's.
  FieldValues overrides;
  std::optional<ChosenLesson> lesson;  ///< Or the subject is its page's.
  bool lesson_on_show = true;          ///< Unless that is still to be loaded.
  bool trust = false;                  ///< For all of `files`.
  std::string stay_in;
};

/// What is open in the window: a scene, several files, or a lesson. It draws nothing.
class Session {
 public:
  /// `wake` is called from other threads when there is something to collect.
  Session(Subject subject, const WindowOptions& options, const std::function<void()>& wake);

  Scene& scene() { return workspace.scene(); }
  const Subject& subject() const { return workspace.subject(); }
  Slide slide() const { return {subject(), asking()}; }
  std::optional<Asking> asking() const { return player_ ? player_->asking() : std::nullopt; }

  /// Null unless a lesson is open.
  Player* player() { return player_ ? &*player_ : nullptr; }
  bool editing() const { return player_ && player_->editing(); }

  /// "3 / 8", or "" unless there are pages to turn.
  std::string page_number() const;

  /// Brings the subject up to date, and returns whether it changed.
  bool update();

  void open_files(std::vector<std::filesystem::path> files);

  /// Opens what `choose` makes of the scene. In a lesson that is being edited, that becomes the
  /// step's figure; any other lesson is left.
  void open_scene(const std::function<void(Scene&)>& choose);
  void open_volume(const Source& source);
  void go_home();

  /// Selects the thread or the launch that another tool's log names, once the scene has loaded.
  void follow_log(std::string text);
  void choose_log_entry(std::size_t entry);
  const AppliedLog& log() const { return log_; }

  const std::vector<std::filesystem::path>& recent_files() const { return recent_; }
  void note_recent(const std::filesystem::path& file);
  void forget_recent_files();

  // These two return false, the first time, if leaving the lesson would lose changes.
  bool start_lesson(Lesson lesson, std::size_t page = 0);
  bool leave_lesson();

  /// Of the figure on show, and ready to edit.
  void new_lesson();
  void turn_page(int by);
  void show_step(std::size_t step);

  /// To its own file, unless another is given.
  void save_lesson(const std::filesystem::path& file = {});
  void autosave();

  /// Looks for lessons that an earlier window did not get to save.
  void offer_unsaved_lessons();
  const Recovered* recovered() const { return recovered_.empty() ? nullptr : &recovered_.front(); }
  void answer_recovery(RecoveryChoice choice);

  Workspace workspace;
  Status status;
  Playback playback;
  std::filesystem::path scene_file;  ///< Where Save As has put this scene, if it has.

 private:
  void apply_waiting_log();
  void forget_file();
  /// For another scene. Returns false if a lesson cannot be left.
  bool make_way();

  Slides slides_;
  LogRequest log_request_;
  bool log_waits_ = false;
  AppliedLog log_;
  std::optional<Player> player_;
  Autosave autosave_;
  std::vector<Recovered> recovered_;
  std::vector<std::filesystem::path> recent_;
};

}  // namespace dim3viz
