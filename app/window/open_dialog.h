#pragma once

#include "app/window/file_browser.h"
#include "app/window/raw_form.h"
#include "scene/scene.h"

namespace dim3viz {

/// Asks for a file, with its layout if it is a raw volume, or for a folder of slices.
class OpenDialog {
 public:
  explicit OpenDialog(const std::filesystem::path& limit) : browser_(limit) {}

  /// Starts at `file`, or where it last was. With a `problem`, it asks for a raw layout.
  void show(const std::filesystem::path& file = {}, std::string problem = "");

  /// Returns the user's choice, on the frame in which it is made.
  std::optional<Source> draw();

  bool allows(const std::filesystem::path& path) const { return browser_.allows(path); }

 private:
  std::optional<Source> accept();
  std::optional<Source> draw_buttons(bool accepted);

  FileBrowser browser_;
  bool opening_ = false;
  bool is_raw_ = false;
  RawForm raw_form_;
};

}  // namespace dim3viz
