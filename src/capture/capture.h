#pragma once

// Records what other programs do on a real GPU. The driver loads our library into each process that
// has the environment below, and that library has CUPTI report to it.

#include "base/files.h"
#include "base/progress.h"
#include "recording/recording.h"

namespace dim3viz {

class Capture {
 public:
  /// Throws std::runtime_error if this build cannot capture, or this computer has no NVIDIA driver.
  Capture();

  /// The entries to put before a command's other ones, as `NAME=VALUE`.
  const std::vector<std::string>& environment() const { return environment_; }

  /// What has been recorded: `measured`, the counts and the GPU. Throws std::runtime_error if that
  /// is no work on a GPU, and Cancelled.
  Recording read(Progress& progress) const;

 private:
  TemporaryFolder folder_;
  std::vector<std::string> environment_;
};

}  // namespace dim3viz
