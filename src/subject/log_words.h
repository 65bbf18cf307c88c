#pragma once

// A log's entries in words.

#include "scene/tool_log.h"

namespace dim3viz {

/// As dim3viz names it: `fill<8>` for `void fill<(int)8>(float *)`. Empty if the log names none.
std::string kernel_in(const LogEntry& entry);

/// One line, with no full stop.
std::string describe(const LogEntry& entry);

/// Why a log that has no entries is of no use, and what to do.
std::string empty_log_reason(ToolLog::Tool tool);

}  // namespace dim3viz
