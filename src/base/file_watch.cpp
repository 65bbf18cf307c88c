#include "base/file_watch.h"

#include <optional>
#include <utility>

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds interval{100};

/// Empty while it is missing, as it is in the middle of some editors' saves.
std::optional<std::pair<fs::file_time_type, std::uintmax_t>> stamp_of(const fs::path& file) {
  std::error_code no_time, no_size;
  const std::pair stamp{last_write_time(file, no_time), file_size(file, no_size)};
  return no_time || no_size ? std::nullopt : std::optional(stamp);
}

}  // namespace

void FileWatch::watch(const std::vector<fs::path>& files) {
  const std::scoped_lock lock(mutex_);
  for (const fs::path& file : files) {
    const Stamp stamp = stamp_of(file).value_or(Stamp{});
    if (!file.empty()) files_.try_emplace(file, Entry{stamp, stamp});
  }
  if (!files_.empty() && !thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

std::vector<fs::path> FileWatch::take_changes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(changes_, {});
}

void FileWatch::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!sleeper_.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    const std::size_t known = changes_.size();
    for (auto& [file, entry] : files_) {
      const auto stamp = stamp_of(file);
      if (!stamp || std::exchange(entry.seen, *stamp) != *stamp) continue;
      if (std::exchange(entry.reported, *stamp) != *stamp) changes_.push_back(file);
    }
    if (changes_.size() > known) wake_();
  }
}

}  // namespace dim3viz
