#pragma once

// Builds a whole program against dim3viz's runtime, and runs it as a child process.

#include <functional>

#include "compile/compile.h"
#include "recording/recording.h"
#include "recording/run_settings.h"

namespace dim3viz {

struct ProgramRequest {
  std::vector<std::string> files;       ///< .cu, .cpp and .c. Places use these names.
  std::vector<std::string> nvcc_flags;  ///< As they are typed for nvcc.
  Mode mode = Mode::optimised;
  std::vector<std::string> arguments;
  RunSettings settings;  ///< Its files and `per_thread_streams` are filled in.

  /// The program shares this one's input, output, folder and process group. Otherwise its input is
  /// empty, all that it prints goes to `Recording::output`, and it runs in its first file's folder.
  bool on_terminal = false;
  bool keeps_output = true;  ///< If false, a program on the terminal writes to it directly.

  /// Once this gives true, the program is stopped as by Ctrl+C, and the run so far is returned.
  std::function<bool()> interrupted;
  std::function<void()> on_built;  ///< Called just before the program starts.
};

struct ProgramRun {
  Recording recording;
  std::vector<std::filesystem::path> read;  ///< The user's files on which the build depends.
};

/// Throws CompileError, which also lists what was read, std::runtime_error if the program cannot be
/// built or started, and Cancelled. The program and all that it started are killed when `progress`
/// is cancelled or dim3viz ends.
ProgramRun run_program(const ProgramRequest& request, Progress& progress);

/// Whether the file defines `main`. It is quick, and false for a file that cannot be read.
bool has_main(const std::filesystem::path& file);

}  // namespace dim3viz
