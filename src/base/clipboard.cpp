#include "base/clipboard.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"

namespace dim3viz {
namespace {

using Words = std::vector<std::string>;

/// Not by reproc, which would also wait for the process that stays behind to hold the clipboard.
bool succeeds(Words command, const std::filesystem::path& input) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, output, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

// GLFW's clipboard holds only text.
void copy_png_to_clipboard(const std::filesystem::path& png) {
  const bool wayland = on_wayland();
  const Words command = wayland ? Words{"wl-copy", "--type", "image/png"}
                                : Words{"xclip", "-selection", "clipboard", "-target", "image/png"};
  if (!succeeds(with_time_limit(command, std::chrono::seconds(10)), png)) {
    throw std::runtime_error(
        fmt::format("Cannot copy the picture: {} did not run. Install the {} package, or save the "
                    "picture with S.",
                    command.front(), wayland ? "wl-clipboard" : "xclip"));
  }
}

}  // namespace dim3viz
