#include "capture/command.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>

#include "base/text.h"

namespace dim3viz {
namespace {

std::atomic<pid_t> running_command = 0;
std::atomic<bool> was_asked_to_end = false;

/// What the terminal sends reaches the command too, and a second Ctrl+C would cut its tidying up
/// short.
void pass_signal_on(int number, siginfo_t* info, void* /*context*/) {
  was_asked_to_end = true;
  if (const pid_t command = running_command; command > 0 && info->si_code != SI_KERNEL)
    kill(command, number);
}

/// While it lives, requests to end go to the command. Those that are ignored stay so, for it too.
class SignalRelay {
 public:
  SignalRelay() {
    struct sigaction action = {};
    action.sa_sigaction = pass_signal_on;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
      sigaction(number, nullptr, &before_[number]);
      if (before_[number].sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
    }
  }
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay() {
    running_command = 0;
    for (const auto& [number, action] : before_) sigaction(number, &action, nullptr);
  }

 private:
  std::map<int, struct sigaction> before_;
};

std::vector<char*> null_ended(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

// reproc would close the command's other files, and cannot tell a signal from an exit status.
CommandEnd run_command(std::vector<std::string> command, std::vector<std::string> entries) {
  const auto own = std::ssize(entries);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto replaces = [&](const std::string& each) {
      return setting_name(each) == setting_name(*entry);
    };
    if (std::none_of(entries.begin(), entries.begin() + own, replaces))
      entries.emplace_back(*entry);
  }
  const SignalRelay relay;
  pid_t id = 0;
  if (const int error = posix_spawnp(&id, command.at(0).c_str(), nullptr, nullptr,
                                     null_ended(command).data(), null_ended(entries).data())) {
    throw std::runtime_error(fmt::format(
        "Cannot start {}: {}. Type the command as you would run it, such as ./a.out or python "
        "train.py.",
        excerpt(command[0]), std::generic_category().message(error)));
  }
  running_command = id;
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  CommandEnd end{.status = WEXITSTATUS(status)};
  if (WIFSIGNALED(status)) end = {recorded::Ending::killed, 128 + WTERMSIG(status)};
  if (was_asked_to_end) end.ending = recorded::Ending::interrupted;
  return end;
}

}  // namespace dim3viz
