#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dim3viz {

/// The part that all file dialogs share: a folder's contents, and a box for a name or a path.
class FileBrowser {
 public:
  /// Unless `limit` is empty, nothing outside that folder can be seen or chosen.
  explicit FileBrowser(const std::filesystem::path& limit);

  bool allows(const std::filesystem::path& path) const;

  /// At a file or in a folder or, if `path` is empty, where it last was. With `keeps_name`, the
  /// name stays while the user goes from folder to folder.
  void start_at(const std::filesystem::path& path, bool keeps_name = false);

  /// The folders and those files that have one of the `endings`, or all files if none is given.
  /// `below` is the height that the rest of the dialog needs. Returns whether a file was chosen.
  bool draw_folder(std::span<const std::string> endings, float below);

  /// With the `problem` under it. Returns whether Enter was pressed.
  bool draw_name();

  std::filesystem::path typed() const;

  /// Goes into the folder that is typed, if it is one.
  bool enter_folder();

  std::string name;
  std::string problem;
  bool wants_keyboard = false;  ///< The name does, in each new folder.

 private:
  struct Entry {
    bool is_file = false;
    std::string key;  ///< What it is sorted by.
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void list(const std::filesystem::path& folder);
  void draw_path();
  void draw_places(float height);
  bool draw_entry(const Entry& entry);

  std::filesystem::path limit_, folder_;
  std::filesystem::path wanted_;  ///< The folder that a click has chosen, until the frame's end.
  std::vector<Entry> entries_;
  std::string kept_name_;
  bool keeps_name_ = false;
};

}  // namespace dim3viz
