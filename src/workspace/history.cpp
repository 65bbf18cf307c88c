#include "workspace/history.h"

namespace dim3viz {

void History::record(const Scene& scene) {
  constexpr std::size_t most_steps = 500;
  if (scene == scenes_[current_]) return;
  Scene moved = scenes_[current_];
  moved.camera = scene.camera;
  const bool camera_only = moved == scene;

  scenes_.resize(camera_only && moving_camera_ ? current_ : current_ + 1);
  scenes_.push_back(scene);
  if (scenes_.size() > most_steps + 1) scenes_.pop_front();
  current_ = scenes_.size() - 1;
  moving_camera_ = camera_only;
}

const Scene& History::undo() {
  moving_camera_ = false;
  if (current_ > 0) --current_;
  return scenes_[current_];
}

const Scene& History::redo() {
  if (current_ + 1 < scenes_.size()) ++current_;
  return scenes_[current_];
}

}  // namespace dim3viz
