#include "base/system.h"

#include <unistd.h>

#include <cstdlib>

namespace dim3viz {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void default_environment(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 0);
}

std::filesystem::path program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

// nvcc leaves its own children running when it is killed. `timeout` gives them a process group and
// passes signals on to all of it, and it keeps the limit even if this program dies.
std::vector<std::string> with_time_limit(std::vector<std::string> command,
                                         std::chrono::seconds limit) {
  command.insert(command.begin(), {"timeout", "--kill-after=2", std::to_string(limit.count())});
  return command;
}

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGE_SIZE));
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1; }

bool on_wayland() { return !environment("WAYLAND_DISPLAY").empty(); }

}  // namespace dim3viz
