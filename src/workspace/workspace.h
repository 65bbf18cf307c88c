#pragma once

#include <list>

#include "views/subject.h"
#include "workspace/history.h"
#include "workspace/job.h"

namespace dim3viz {

/// The scene being edited, and the last subject that could be made from it. Edit the scene freely;
/// `update` loads what it needs in the background, and the subject stays as it was until then.
class Workspace {
 public:
  struct LoadFailure {
    Source source;
    std::string message;
    bool needs_format = false;  ///< It may be raw voxels, of a size that the user knows.
  };

  /// `wake` is called from another thread when `update` has something to collect.
  Workspace(Subject first, std::function<void()> wake);

  Scene& scene() { return scene_; }
  const Subject& subject() const { return subject_; }

  /// Replaces the scene, and reads its volume again even if that is the one on show.
  void open(const Scene& scene);

  /// The same for a volume, in the scene as it is.
  void open_volume(const Source& source);

  /// Makes what is on show a step for `undo`. Call it when no gesture is under way.
  void checkpoint();
  void undo();
  void redo();

  /// Returns whether the subject changed.
  bool update();

  /// How far a load has got, while there is one.
  std::optional<double> loading() const;
  void cancel_loading();

  /// Why the scene went back to the subject's, once.
  std::optional<LoadFailure> take_failure();

 private:
  using Loaded = std::shared_ptr<const LoadedVolume>;

  void start_loading();
  void abandon_loading();
  void collect();
  void adopt_grid();

  Scene scene_;
  Subject subject_;
  History history_;
  std::function<void()> wake_;
  Loaded volume_;
  std::optional<Source> loaded_source_;
  std::optional<Source> loading_source_;  ///< Of the last job. Those before it were cancelled.
  std::list<Job<Loaded>> jobs_;
  std::optional<LoadFailure> failure_;
  bool jumped_ = false;  ///< The scene was opened, rather than edited from the subject's.
};

}  // namespace dim3viz
