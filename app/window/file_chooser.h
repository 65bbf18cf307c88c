#pragma once

#include <functional>
#include <optional>

#include "app/window/file_browser.h"
#include "app/window/status.h"
#include "base/output_file.h"

namespace dim3viz {

/// A file that the user has named. It is replaced only if the user has agreed to that.
struct Destination {
  std::filesystem::path path;
  OutputFile::IfTaken if_taken = OutputFile::IfTaken::number;
};

struct FileRequest {
  enum Purpose : std::uint8_t { file, folder, saving };

  std::string title;
  Purpose purpose = file;
  std::filesystem::path start;
  /// Only such files are listed. When saving, a name that has none of them gets the first.
  std::vector<std::string> endings;
  /// Draws further controls, which may change the name and the request.
  std::function<void(std::string& name, FileRequest& request)> controls;
  bool replaces = true;  ///< If not, what is saved takes a free name, and nothing is asked.
  /// If it throws std::invalid_argument, the dialog stays open and says why.
  std::function<void(const Destination&)> then;
};

/// The dialog behind Browse, Save As and Export As.
class FileChooser {
 public:
  explicit FileChooser(const std::filesystem::path& limit) : browser_(limit) {}

  void ask(FileRequest request);
  void draw();

  /// Beside the item just drawn, which has left `button_room` for it.
  void browse_button(FileRequest request);
  static float button_room();

 private:
  void accept();
  void finish(const Destination& chosen);
  void draw_question();

  FileBrowser browser_;
  FileRequest request_;
  bool opening_ = false;
  std::filesystem::path taken_;  ///< While the user is asked whether to replace it.
};

/// The button alone. Returns whether it was pressed.
bool browse_pressed(const std::string& help);

}  // namespace dim3viz
