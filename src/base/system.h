#pragma once

// The process, and the machine that it runs on.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace dim3viz {

/// An environment variable's value; "" if it is not set.
std::string environment(const char* name);

/// Leaves a variable that is set as it is. Call it before any thread starts.
void default_environment(const char* name, const std::string& value);

/// The running program's file, with links followed.
std::filesystem::path program_path();

/// A command that runs `command`, and ends it with all that it started when it is itself ended or
/// the time is up.
std::vector<std::string> with_time_limit(std::vector<std::string> command,
                                         std::chrono::seconds limit);

/// In bytes.
std::uint64_t physical_memory();

bool stderr_is_terminal();
bool on_wayland();

}  // namespace dim3viz
