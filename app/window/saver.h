#pragma once

#include <list>

#include "app/window/status.h"
#include "gpu/render_path.h"
#include "views/subject.h"
#include "workspace/job.h"

namespace dim3viz {

/// Saves the figure without the panels, or its scene, in the background and under a new name each
/// time.
class Saver {
 public:
  Saver(std::filesystem::path folder, std::function<void()> wake)
      : folder_(std::move(folder)), wake_(std::move(wake)) {}

  void save_picture(const Subject& subject, const PathChoice& choice, Status& status);
  void save_scene(const Subject& subject);

  /// Reports those that have finished or, with `wait`, all of them.
  void collect(Status& status, bool wait = false);

  /// The size and the background.
  void draw_controls(Status& status);

 private:
  std::filesystem::path folder_;
  std::function<void()> wake_;
  glm::ivec2 size_{1920, 1080};
  bool transparent_ = false;
  std::list<Job<std::filesystem::path>> jobs_;
};

}  // namespace dim3viz
