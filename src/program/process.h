#pragma once

// The user's program as a child process.

#include "program/program.h"

namespace dim3viz {

/// More of a program's output is passed on, but not kept.
inline constexpr std::size_t most_kept_output = std::size_t{1} << 20U;

/// What the program is connected to. Unless that is the terminal, it has its own process group.
enum class Connection : std::uint8_t {
  terminal,
  captured,  ///< As `ProgramRequest::on_terminal` describes.
  repeated   ///< Only its standard output is kept. It reads our input again if that is a file.
};

struct ProcessEnd {
  std::string output;
  recorded::Ending ending = recorded::Ending::exited;
  int status = 0;
};

/// It gets `environment` before our own entries. Throws std::system_error if it
/// cannot start, and Cancelled.
ProcessEnd run_process(const std::filesystem::path& executable, const ProgramRequest& request,
                       Connection connection, const std::vector<std::string>& environment,
                       Progress& progress);

}  // namespace dim3viz
