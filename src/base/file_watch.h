#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace dim3viz {

/// Notices when files are saved. It looks at their times and sizes, which works on any file system
/// and with editors that save by renaming.
class FileWatch {
 public:
  /// `wake` is called from another thread when there are changes to take.
  explicit FileWatch(std::function<void()> wake) : wake_(std::move(wake)) {}

  /// Adds them as they are now, unless they are watched already.
  void watch(const std::vector<std::filesystem::path>& files);

  /// Those that have changed, and then stayed as they are for a moment.
  std::vector<std::filesystem::path> take_changes();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  struct Entry {
    Stamp reported, seen;
  };

  void run(const std::stop_token& stop);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any sleeper_;
  std::map<std::filesystem::path, Entry> files_;
  std::vector<std::filesystem::path> changes_;
  std::jthread thread_;
};

}  // namespace dim3viz
