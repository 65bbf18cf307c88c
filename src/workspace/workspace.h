#pragma once

#include <list>
#include "base/file_watch.h"
#include "base/job.h"
#include "subject/subject.h"
#include "workspace/history.h"
#include "workspace/program_runs.h"

namespace dim3viz {

/// The scene being edited, and the last subject that could be made from it. Edit the scene freely;
/// `update` fetches what it needs in the background, and the subject stays as it was until then.
/// A large launch is shown as a sample at once, and then again when all its blocks have run.
class Workspace {
 public:
  struct LoadFailure {
    Source source;
    std::string message;
    bool needs_format = false;  ///< It may be raw voxels, of a size that the user knows.
  };

  /// A scene whose source did not compile or run, or is not yet allowed to. It is tried again when
  /// a file of that source is saved.
  struct Obstacle {
    Scene scene;
    std::exception_ptr cause;  ///< A CompileError, Untrusted, or whatever else went wrong.
    bool of_run = false;       ///< It is a whole program that could not be built or started.
  };

  /// `wake` is called from another thread when `update` has something to collect.
  Workspace(Subject first, std::function<void()> wake, Hardware hardware = {});

  Scene& scene() { return scene_; }
  const Subject& subject() const { return subject_; }

  /// Replaces the scene, and reads its files again even if they are the ones on show. A source that
  /// has been compiled with permission, just as it is asked for now, is not asked about again.
  void open(const Scene& scene);

  /// The same, but what has been loaded or measured stays, as for the next page of a lesson.
  void turn_to(const Scene& scene);

  /// `open` for a volume, in the scene as it is.
  void open_volume(const Source& source);

  /// Compiles the kernel again, as when its file has been saved.
  void reload_code();

  /// Makes what is on show a step for `undo`. Call it when no gesture is under way.
  void checkpoint();
  void undo();
  void redo();
  void forget_history() { history_ = History(subject_.scene); }

  /// Returns whether the subject changed.
  bool update();

  /// Whether a kernel's steps on a volume are left to a `LivePlayer`.
  void leave_steps_to_gpu(bool leaves);

  /// For that player. The subject has these until it next changes; a null `result` leaves its own.
  void show_live(std::shared_ptr<const LiveReadings> readings,
                 std::shared_ptr<const KernelResult> result,
                 std::shared_ptr<const Explanation> explanation);

  /// How far the work in the background has got, while there is some.
  std::optional<double> loading() const;
  void cancel_loading();

  /// Builds and runs the files of the program on show, in the background, and again whenever one of
  /// them is saved, until the scene names another. Only this runs host code, so call it only when
  /// the user asks for that.
  void run(std::vector<std::string> arguments, std::vector<std::string> nvcc_flags);
  std::optional<double> running() const { return runs_ ? runs_->progress() : std::nullopt; }
  void stop_running();

  /// Why the scene went back to the subject's, once.
  std::optional<LoadFailure> take_failure();

  const std::optional<Obstacle>& obstacle() const { return obstacle_; }
  void dismiss_obstacle() { obstacle_.reset(); }

 private:
  void start_fetching(const Need& need);
  void abandon_fetching();
  void give_up(const Need* need, const std::exception& error);

  void receive(const Need& need, Supply supply);
  void reload_if_saved();
  void follow_runs();
  void show_run();
  void take_along();
  void follow_feed();
  bool unpair(const Need* need, const std::exception& error);
  void follow_new_code();
  bool follow_drag();
  bool advance(const std::optional<Launch>& last_legal);
  void collect();
  bool catch_up();
  void keep_completing();
  void stop_completing();
  void adopt(Subject subject);
  void remember_permission();

  Subject subject_;
  Scene scene_;
  History history_;
  std::function<void()> wake_;
  Hardware hardware_;
  Stock stock_;
  Pace pace_ = Pace::first_look;
  std::optional<Need> fetching_;   ///< By the last job. Those before it were cancelled.
  std::optional<Launch> passing_;  ///< See `follow_drag`.
  Scene fetching_for_;
  std::list<Job<Supply>> jobs_;
  std::list<Job<Supply>> completion_;  ///< The job, if any, that fetches `attempted_`.
  std::optional<Need> attempted_;  ///< It is not started again once it has failed or been stopped.
  bool outdated_ = false;          ///< The stock has more to show than the subject does.
  std::optional<LoadFailure> failure_;
  std::optional<Obstacle> obstacle_;
  std::vector<std::pair<CompileOptions, CompileOptions>> allowed_;  ///< With their references.
  FileWatch sources_{wake_};
  std::optional<ProgramRuns> runs_;

  bool retrying_ = false;  ///< A source has been saved since the subject was made.
  bool whole_ = false;     ///< The scene was opened or restored, so no part of it follows another.
  std::optional<Size3> kernel_data_,
      lent_data_;        ///< The open kernel's; and as a view has taken it.
  bool jumped_ = false;  ///< The scene was opened, rather than edited from the subject's.
};

}  // namespace dim3viz
