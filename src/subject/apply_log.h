#pragma once

// Takes a scene to the thread or the launch that another tool's log names.

#include "scene/scene.h"
#include "scene/tool_log.h"
#include "subject/stock.h"

namespace dim3viz {

struct LogRequest {
  std::string text;
  /// Counted from 0. If empty, it is the first error or launch that suits the scene's code.
  std::optional<std::size_t> entry;
  FieldValues stated;  ///< The options that the user gave, which the log does not override.
};

struct AppliedLog {
  std::string notice;                ///< What the log says, and what was done about it.
  std::vector<std::string> entries;  ///< A line for each of its errors or launches.
  std::size_t entry = 0;             ///< The one that was taken.
};

/// If the scene has code that `stock` lacks, this waits for it to be read or compiled. Throws
/// std::invalid_argument with the cause and the fix, and leaves the scene as it was.
AppliedLog apply_log(Scene& scene, const LogRequest& request, const Stock& stock = {});

}  // namespace dim3viz
