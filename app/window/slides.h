#pragma once

#include <vector>

#include "app/window/status.h"
#include "scene/fields.h"
#include "workspace/workspace.h"

namespace dim3viz {

/// If the scene is that of a source file with `main`, and no option is about a kernel, this changes
/// it to the program view, where the window offers to run it. It runs nothing.
void offer_to_run(Scene& scene, const std::filesystem::path& file, const FieldValues& options);

/// The files that were opened together, which Page Up and Page Down step through.
class Slides {
 public:
  /// The first file is taken to be on show. `options` override what each file holds, and
  /// `trusted` gives each the permission of `--trust`.
  Slides(std::vector<std::filesystem::path> files, FieldValues options, bool trusted = false)
      : files_(std::move(files)), options_(std::move(options)), trusted_(trusted) {}

  /// Shows the first of these scenes or volumes, and makes them the list.
  void open(std::vector<std::filesystem::path> files, Workspace& workspace, Status& status);

  /// Stops at either end.
  void step(int by, Workspace& workspace, Status& status);

  /// "2 / 5", or "" unless there are several.
  std::string position() const;

 private:
  void show(Workspace& workspace, Status& status) const;

  std::vector<std::filesystem::path> files_;
  FieldValues options_;
  bool trusted_;
  std::ptrdiff_t current_ = 0;
};

}  // namespace dim3viz
