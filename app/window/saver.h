#pragma once

#include <list>
#include "app/window/file_chooser.h"
#include "base/job.h"
#include "display/canvas.h"
#include "lesson/slide.h"

namespace dim3viz {

/// Whether a lesson in this format needs a file for each page.
inline bool has_one_page(Format format) { return format == Format::png || format == Format::svg; }

/// Writes pictures, scenes and recordings in the background, and tells `status` how that went.
class Saver {
 public:
  Saver(std::filesystem::path folder, const Canvas& canvas, Status& status,
        std::function<void()> wake)
      : folder_(std::move(folder)), canvas_(&canvas), status_(&status), wake_(std::move(wake)) {}

  // Where a file goes unless the user names another place.
  std::filesystem::path suggestion(const Slide& slide, Format format) const;
  std::filesystem::path suggestion(const Recording& recording) const;
  const std::filesystem::path& folder() const { return folder_; }

  void save(const Slide& slide, Format format, const Destination& to);
  void save_recording(std::shared_ptr<const Recording> recording, const Destination& to);
  void copy_picture(const Slide& slide);

  /// One file or, if the format `has_one_page`, a new folder of numbered pictures.
  void save_lesson(const Lesson& lesson, const FieldValues& options, Format format,
                   const Destination& to);

  /// How far the oldest job has got, while there is one.
  std::optional<double> progress() const;
  void cancel();

  /// Reports those that have finished or, with `wait`, all of them.
  void collect(bool wait = false);

  // As Export As was last left.
  Format last_format = Format::png;
  std::filesystem::path last_folder;
  ExportSettings settings;

 private:
  ExportSettings settings_for(Format format) const;

  std::filesystem::path folder_;
  const Canvas* canvas_;
  Status* status_;
  std::function<void()> wake_;
  std::list<Job<std::string>> jobs_;  ///< Each gives its news.
};

}  // namespace dim3viz
