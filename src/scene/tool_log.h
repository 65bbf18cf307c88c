#pragma once

// What other tools print about a launch. docs/logs.md shows the forms.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "launch/launch.h"

namespace dim3viz {

/// An error, or a launch that was profiled. It holds only what the log states.
struct LogEntry {
  std::string what;      ///< "Invalid __global__ write of size 4 bytes"
  std::string function;  ///< As the log writes it, such as `void fill<(int)8>(float *)`.
  std::string place;     ///< `fill.cu:12`
  std::optional<Thread> thread;
  std::optional<Dim3> rival;  ///< The other thread of a hazard, which is in the same block.

  std::optional<Dim3> grid, block;
  std::optional<unsigned> regs, static_shared, dynamic_shared, capability, sms;
  bool shapeless = false;  ///< The log counts blocks and threads, and does not give their shape.
  bool rounded = false;    ///< Shared memory is given in rounded kilobytes.
};

struct ToolLog {
  enum class Tool : std::uint8_t { none, device_assert, sanitizer, profiler };

  Tool tool = Tool::none;
  std::vector<LogEntry> entries;  ///< A tool's log may have none.
};

/// Whatever text is around the log does not matter. Throws std::invalid_argument for an index that
/// no launch has.
ToolLog read_log(std::string_view text);

/// Whether any of the tools has written in it.
bool is_log(std::string_view text);

/// By its name (`.txt`, `.log`, `.out`, `.err`, `.csv`), or else by its first lines.
bool is_log_file(const std::filesystem::path& path);

/// Errors name the file, the cause and the fix.
std::string read_log_file(const std::filesystem::path& path);

// The parts of `read_log`, which gives them plain text.
std::vector<LogEntry> sanitizer_entries(std::string_view text);
std::vector<LogEntry> profiler_entries(std::string_view text);

/// Trimmed, and without the empty ones.
std::vector<std::string_view> log_lines(std::string_view text);

}  // namespace dim3viz
