#pragma once

#include <vector>

#include "app/window/status.h"
#include "scene/scene.h"

namespace dim3viz {

/// Asks for a file, with its size and type if it is a raw volume, or for a built-in volume.
class OpenDialog {
 public:
  /// Starts at `file`, or where it last was. `problem` is shown under the path.
  void show(const std::filesystem::path& file = {}, std::string problem = "");

  /// Returns the user's choice, on the frame in which it is made.
  std::optional<Source> draw();

 private:
  struct Entry {
    bool is_file = false;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void list(const std::filesystem::path& folder);
  bool draw_entries();
  std::optional<Source> accept();

  bool opening_ = false;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string path_, raw_;
  Status status_;
};

}  // namespace dim3viz
