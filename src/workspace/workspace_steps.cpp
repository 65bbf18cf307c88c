// The workspace's part in a kernel that is run on a volume or a photo.

#include "scene/animation.h"
#include "scene/feeding.h"
#include "subject/explanation.h"
#include "workspace/workspace.h"

namespace dim3viz {

void Workspace::leave_steps_to_gpu(bool leaves) {
  const Pace pace = leaves ? Pace::live : Pace::first_look;
  outdated_ |= std::exchange(pace_, pace) != pace && subject_.result;
}

void Workspace::show_live(std::shared_ptr<const LiveReadings> readings,
                          std::shared_ptr<const KernelResult> result,
                          std::shared_ptr<const Explanation> explanation) {
  subject_.live = std::move(readings);
  if (!result) return;
  subject_.volume = result->volume;
  subject_.result = std::move(result);
  if (explanation && subject_.scene.element) subject_.selected = explanation->writer;
  subject_.explanation = std::move(explanation);
}

void Workspace::follow_feed() {
  const Scene& shown = subject_.scene;
  const auto files = file_arguments(scene_.kernel.call);
  if (is_fed(scene_) && !files.empty() && files != file_arguments(shown.kernel.call) &&
      scene_.launch == shown.launch) {
    scene_.kernel.own_launch = true;
    scene_.element.reset();
  }
  // Every step would have to run again before a dragged slider showed anything.
  const bool starts_anew = scene_.launch.block != shown.launch.block ||
                           (!scene_.auto_grid && scene_.launch.grid != shown.launch.grid);
  if (starts_anew && subject_.iterated && !subject_.checked && plays_steps(scene_) &&
      Track{scene_.kernel.call.steps()}.position(scene_) > 1)
    scene_.kernel.step = 1;
}

/// A slider moves faster than shapes are checked. So a check is left to finish, and its shape runs
/// until the latest one has been checked in turn. Returns whether another shape is now on show.
bool Workspace::follow_drag() {
  const Launch latest = scene_.launch;
  bool passed = false;
  if (passing_ && passing_ != latest) {
    scene_.launch = *passing_;
    passed = advance(subject_.launch);
    scene_.launch = latest;
    if (!passed) return false;
  }
  passing_ = latest;
  return advance(subject_.launch) || passed;
}

/// If a file that has just been opened does not go with the one on show, it is shown alone.
bool Workspace::unpair(const Need* need, const std::exception& error) {
  if (std::get_if<BindingQuestion>(need) == nullptr || !jumped_ || !scene_.kernel.own_launch ||
      scene_.kernel.feed == Feed::none)
    return false;
  const bool kernel_is_old =
      needs_of(subject_.scene).run && scene_.kernel.source == subject_.scene.kernel.source;
  kernel_is_old ? close_kernel(scene_) : close_feed(scene_);
  failure_ = {{}, error.what()};
  return true;
}

}  // namespace dim3viz
