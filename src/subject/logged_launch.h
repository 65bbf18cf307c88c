#pragma once

// Which launch of a recording a log is about.

#include "recording/recording.h"
#include "scene/tool_log.h"

namespace dim3viz {

struct LoggedLaunch {
  unsigned number = 0;     ///< From 1.
  unsigned event = 0;      ///< Its place in `Recording::events`.
  std::size_t rivals = 0;  ///< Other launches that the entry would fit as well.
};

bool has_launched(const Recording& recording, const std::string& kernel);

/// Of those that fit, it takes one with an error for an error, and for a profile the one that has
/// the same turn among them. Empty if none fits.
std::optional<LoggedLaunch> find_logged_launch(const Recording& recording, const ToolLog& log,
                                               std::size_t entry);

}  // namespace dim3viz
