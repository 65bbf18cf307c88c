#pragma once

#include <string>

#include "base/progress.h"

namespace dim3viz::runtime {

/// While it lives, a launch is running. Once that takes long, stderr shows how far it has got.
/// Ctrl+C cancels it, where it would otherwise end the program at once.
class RunningLaunch {
 public:
  explicit RunningLaunch(std::string kernel);
  RunningLaunch(const RunningLaunch&) = delete;
  RunningLaunch& operator=(const RunningLaunch&) = delete;
  ~RunningLaunch();

  Progress progress;
};

/// Whether Ctrl+C has cancelled a launch. The program must then end, once the findings are written.
bool was_interrupted();

}  // namespace dim3viz::runtime
