#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "volume/progress.h"

namespace dim3viz {

/// A private folder for a child process's files, removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct ChildResult {
  bool timed_out = false;
  int status = 0;
  std::string output;  ///< The start of its standard output and error.
};

/// Runs a command with `folder` for its temporary files. It and all that it started are killed at
/// the time limit, or when `progress` throws.
ChildResult run_child(const std::vector<std::string>& command, const TemporaryFolder& folder,
                      std::chrono::seconds limit, Progress& progress);

/// Throws std::runtime_error if it is unreadable or has more than `most` bytes.
std::string read_whole_file(const std::filesystem::path& path, std::uintmax_t most);

/// For a temporary folder, where nothing is lost if it fails.
void write_whole_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace dim3viz
