#pragma once

#include "recording/recording.h"

namespace dim3viz {

struct CommandEnd {
  recorded::Ending ending = recorded::Ending::exited;
  int status = 0;  ///< As a shell gives it.
};

/// Runs a command as a shell would, with our input, output and terminal, and with these
/// `NAME=VALUE` entries in its environment. Ctrl+C and other requests to end are left to the
/// command, so this returns only when that has ended. Throws std::runtime_error if it cannot start.
CommandEnd run_command(std::vector<std::string> command, std::vector<std::string> entries);

}  // namespace dim3viz
