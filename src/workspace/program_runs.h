#pragma once

#include <list>
#include "base/file_watch.h"
#include "base/job.h"
#include "program/program.h"
#include "scene/program_settings.h"

namespace dim3viz {

/// The runs of one program that the user has asked to run: the first, and another each time that
/// one of its files is saved. Destroying it ends the program.
class ProgramRuns {
 public:
  /// `wake` is called from another thread when `update` has something to do.
  ProgramRuns(ProgramRequest request, std::function<void()> wake);

  const ProgramRequest& request() const { return request_; }

  /// In place of the run that is under way, if any.
  void start(ProgramRequest request);

  /// A program that has started is interrupted, so that what it has done so far is shown. A second
  /// call, or one during the build, drops the run.
  void stop();

  /// How far the run has got, while there is one.
  std::optional<double> progress() const;

  /// Returns whether a run has just ended with a recording. Throws what `run_program` threw.
  bool update();

  /// That of the last good run, if it was of these files with these arguments.
  std::shared_ptr<const Recording> recording_of(const ProgramSource& source) const;

 private:
  enum class Stage : std::uint8_t { building, running, interrupted };

  void cancel();

  ProgramRequest request_;
  std::shared_ptr<std::atomic<Stage>> stage_;  ///< Of the last job.
  std::function<void()> wake_;
  FileWatch files_{wake_};
  std::list<Job<ProgramRun>> jobs_;
  bool running_ = false;  ///< The last job. All others have been cancelled.
  std::shared_ptr<const Recording> recording_;
};

}  // namespace dim3viz
