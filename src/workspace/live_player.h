#pragma once

#include <deque>

#include "base/system.h"
#include "subject/live_readings.h"
#include "workspace/live_steps.h"
#include "workspace/workspace.h"

namespace dim3viz {

/// Keeps a GPU at the step that a workspace shows, with the launch that the interpreter has last
/// checked. While the steps play, the ray marcher takes each straight from the GPU's buffer. Once
/// they rest, the buffer is copied to the host, for picking and for explaining a voxel.
class LivePlayer {
 public:
  /// Puts those numbers in the place of the volume's texels, on the GPU, and waits for that.
  using Show = std::function<void(const std::shared_ptr<const Voxels>&, const DeviceVoxels&)>;

  /// `wake` is called from another thread when `follow` has something to collect.
  LivePlayer(Device device, Show show, std::function<void()> wake,
             std::filesystem::path program = program_path());

  /// For each frame, after the workspace's `update`. Returns whether the picture has changed. If
  /// the GPU fails, it clears `playing`, and setting that again starts the kernel afresh.
  bool follow(Workspace& workspace, bool& playing);

  /// Whether `follow` has more to do without any change to the scene.
  bool is_busy() const { return job_ || (readings_.is_ahead && readings_.problem.empty()); }

  /// Of the child process, as it was after the last step; 0 if there is none.
  int process_id() const { return process_id_; }

 private:
  using Clock = std::chrono::steady_clock;

  /// What a job has done. Each fills in only its own part.
  struct Outcome {
    std::shared_ptr<LiveSteps> steps;
    std::vector<double> times;
    std::shared_ptr<const KernelResult> snapshot;
    std::shared_ptr<const Explanation> explanation;
  };

  void reset();
  void start_job(std::function<Outcome(Progress&)> work);
  void choose_job(const Subject& subject, const Scene& scene, bool& playing);
  void start_steps(unsigned wanted, bool rewinds, bool plays);
  bool collect(Scene& scene, bool& playing);
  void take_times(const std::vector<double>& times);
  void publish(Workspace& workspace) const;

  Device device_;
  Show show_;
  std::function<void()> wake_;
  std::filesystem::path program_;

  std::shared_ptr<const Iterated> iterated_;
  std::string buffer_;
  std::shared_ptr<LiveSteps> steps_;
  std::shared_ptr<const ShapeCheck> shape_;  ///< The one that ran last.
  std::optional<unsigned> heading_for_;      ///< A step that the GPU has yet to reach.
  std::optional<unsigned> played_from_;      ///< The scene's step, if that is the next in a play.
  Clock::time_point shown_at_;
  bool is_outdated_ = false;  ///< The buffers are from another shape than `shape_`.
  bool has_failed_ = false;
  int process_id_ = 0;

  std::shared_ptr<const KernelResult> result_;
  ExplanationQuestion asked_;
  std::shared_ptr<const Explanation> explanation_;
  LiveReadings readings_;
  std::deque<double> times_;  ///< Of the latest steps of `shape_`.
  std::optional<Job<Outcome>> job_;
};

}  // namespace dim3viz
