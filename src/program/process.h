#pragma once

// The user's program as a child process.

#include "program/program.h"

namespace dim3viz {

/// More of a program's output is passed on, but not kept.
inline constexpr std::size_t most_kept_output = std::size_t{1} << 20U;

/// What becomes of the standard error of a program that is not on the terminal.
enum class Errors : std::uint8_t { kept, dropped };

struct ProcessEnd {
  std::string output;
  recorded::Ending ending = recorded::Ending::exited;
  int status = 0;
};

/// Runs it as `request` says, with one more entry in its environment unless that is empty. Throws
/// std::system_error if it cannot start, and Cancelled.
ProcessEnd run_process(const std::filesystem::path& executable, const ProgramRequest& request,
                       const std::string& environment_entry, Progress& progress, Errors errors = Errors::kept);

}  // namespace dim3viz
