#pragma once

// The child process of a `LiveRun`. It reads its job from a folder, and then answers each request
// on its input with one line on its output.

#include <filesystem>
#include <memory>

#include "base/files.h"
#include "base/progress.h"
#include "launch/launch.h"

namespace dim3viz {

/// The hidden command that makes this program that child. It takes the folder.
inline constexpr const char* live_child_command = "live-child";

/// A step that takes longer is taken to be endless.
inline constexpr std::chrono::seconds longest_live_step{5};

/// For one step.
struct LiveRequest {
  bool is_first = false;  ///< The module's variables start afresh.
  std::vector<Launch> launches;
  std::vector<std::size_t> offsets;  ///< Of each array, in the memory that the two share.
};

/// The parent's end. Its functions throw std::runtime_error with the reason as a clause.
class LiveChild {
 public:
  /// Returns once the child has loaded the code.
  LiveChild(const std::filesystem::path& program, const std::filesystem::path& folder,
            Progress& progress);
  LiveChild(const LiveChild&) = delete;
  LiveChild& operator=(const LiveChild&) = delete;
  ~LiveChild();

  /// Returns the step's milliseconds.
  double ask(const LiveRequest& request, Progress& progress);

  int id() const { return id_; }

 private:
  struct Process;

  double answer(std::chrono::seconds limit, Progress& progress);

  std::unique_ptr<Process> process_;
  int id_ = 0;
};

/// The child's work. It ends when its input does.
void serve_live_run(const std::filesystem::path& folder);

}  // namespace dim3viz
