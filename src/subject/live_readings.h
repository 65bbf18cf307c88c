#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "launch/dim3.h"

namespace dim3viz {

struct KernelResult;

/// What a GPU has measured while it ran a kernel's steps for the window.
struct LiveReadings {
  struct Shape {
    Dim3 block{1};
    double milliseconds = 0;          ///< The median of its latest steps, by the GPU's clock.
    double gigabytes_per_second = 0;  ///< As if each buffer were read or written once.
  };

  std::string device;
  std::vector<Shape> shapes;  ///< The one that ran last comes last.
  unsigned step = 0;          ///< The one that is on the screen.
  /// The screen is ahead of the subject's result, which is then only where the picture started.
  bool is_ahead = false;
  /// If it is, this gives the result that is on the screen, by running the steps again.
  std::function<std::shared_ptr<const KernelResult>(Progress&)> catch_up;
  std::string problem;  ///< Why nothing runs, as a sentence; empty if all is well.
};

}  // namespace dim3viz
