#pragma once

#include <list>
#include "app/window/status.h"
#include "base/job.h"
#include "gpu/render_path.h"
#include "lesson/slide.h"

namespace dim3viz {

/// Saves the figure without the panels, or its scene, in the background and under a new name each
/// time.
class Saver {
 public:
  Saver(std::filesystem::path folder, std::function<void()> wake)
      : folder_(std::move(folder)), wake_(std::move(wake)) {}

  /// In the format that the controls have chosen.
  void save_picture(const Slide& slide, const PathChoice& choice, Status& status);
  void save_scene(const Subject& subject);
  void save_recording(std::shared_ptr<const Recording> recording);
  void copy_picture(const Slide& slide, const PathChoice& choice, Status& status);

  /// One PDF, or a new folder of pictures: SVGs if the controls have chosen that, else PNGs.
  void save_lesson(const Lesson& lesson, const FieldValues& options, bool as_pdf,
                   const PathChoice& choice, Status& status);

  /// How far the oldest job has got, while there is one.
  std::optional<double> progress() const;
  void cancel();

  /// Reports those that have finished or, with `wait`, all of them.
  void collect(Status& status, bool wait = false);

  /// The format, the size, the background and the animation.
  void draw_controls(Status& status);

 private:
  void save(const Slide& slide, Format format, const PathChoice& choice);

  std::filesystem::path folder_;
  std::function<void()> wake_;
  Format format_ = Format::png;
  ExportSettings settings_;
  std::list<Job<std::string>> jobs_;  ///< Each gives its news.
};

}  // namespace dim3viz
