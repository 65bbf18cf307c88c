#pragma once

// What `dim3viz run` tells the runtime inside the program that it starts.

#include <cstdint>
#include <filesystem>
#include <string>

namespace dim3viz {

struct RunSettings {
  std::string gpu = "H100";              ///< As `parse_gpu` reads it.
  bool checks_races = true;              ///< `--fast` turns it off.
  bool keeps_launches = false;           ///< So that they can be replayed.
  bool per_thread_streams = false;       ///< nvcc's `--default-stream per-thread`
  std::uint64_t budget = 2'000'000'000;  ///< Warp instructions for each block.
  std::filesystem::path journal;         ///< Where the runtime writes its `Journal`.
  std::filesystem::path code;            ///< Where it finds the `BuiltCode`.
  bool prints_by_line = false;  ///< Its output goes to a pipe, but somebody is waiting for it.
};

/// `NAME=VALUE`, for the program's environment.
std::string as_environment_entry(const RunSettings& settings);

/// Whether this process belongs to a run.
bool has_run_settings();

/// Those of the run that this process belongs to. Throws std::runtime_error if there is none.
RunSettings current_run_settings();

}  // namespace dim3viz
