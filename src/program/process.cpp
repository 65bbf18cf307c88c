#include "program/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/shutdown.h"
#include "base/signal_override.h"

namespace dim3viz {
namespace {

using namespace std::chrono_literals;

/// Ctrl+C reaches the program too, unless it was sent to dim3viz alone. So it is passed on only if
/// the program has not ended by itself, and a program that does not heed it is killed.
constexpr auto pass_on_after = 300ms, kill_after = 5000ms;

class OutputPipe {
 public:
  OutputPipe() {
    if (pipe2(ends_, O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "Cannot start the program");
  }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;
  ~OutputPipe() {
    close_end(0);
    close_end(1);
  }

  int inlet() const { return ends_[1]; }
  void close_inlet() { close_end(1); }

  /// Waits a little for output, adds it to `kept` and may pass it on. False if there was none.
  bool take(std::string& kept, bool passes_on, int milliseconds) {
    pollfd outlet{.fd = ends_[0], .events = POLLIN};
    if (poll(&outlet, 1, milliseconds) <= 0) return false;
    char buffer[1U << 16U];
    const ssize_t size = read(ends_[0], buffer, sizeof buffer);
    if (size == 0) close_end(0);
    if (size <= 0) return false;
    const auto count = static_cast<std::size_t>(size);
    kept.append(buffer, std::min(count, most_kept_output - kept.size()));
    // If nobody reads it any more, the program learns so as it would have without us.
    if (passes_on && !pass_on({buffer, count})) close_end(0);
    return true;
  }

 private:
  static bool pass_on(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
      if (written < 0 && errno != EAGAIN) return false;
      if (pollfd out{.fd = STDOUT_FILENO, .events = POLLOUT}; written < 0) poll(&out, 1, -1);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
  }

  void close_end(int end) {
    if (ends_[end] >= 0) close(std::exchange(ends_[end], -1));
  }

  int ends_[2] = {-1, -1};
};

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// reproc can give a child neither a process group nor a name other than its path.
class UserProcess {
 public:
  UserProcess(const std::filesystem::path& executable, const ProgramRequest& request,
              Connection connection, const std::vector<std::string>& environment, int output)
      : has_group_(connection != Connection::terminal) {
    namespace fs = std::filesystem;
    std::vector<std::string> arguments = request.arguments, entries = environment;
    arguments.insert(arguments.begin(), "./" + fs::path(request.files.at(0)).stem().string());
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (has_group_ || request.keeps_output)
      posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (has_group_) {
      std::error_code closed;
      const bool rereads =
          connection == Connection::repeated && fs::is_regular_file("/dev/stdin", closed);
      posix_spawn_file_actions_addopen(&files, STDIN_FILENO,
                                       rereads ? fs::canonical("/dev/stdin").c_str() : "/dev/null",
                                       O_RDONLY, 0);
      posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    if (connection == Connection::captured) {
      posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
      posix_spawn_file_actions_addchdir_np(&files,
                                           fs::absolute(request.files[0]).parent_path().c_str());
      posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (has_group_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const auto delay = delay_shutdown();
    const int error = posix_spawn(&id_, fs::absolute(executable).c_str(), &files, &attributes,
                                  c_strings(arguments).data(), c_strings(entries).data());
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
      throw std::system_error(
          error, std::generic_category(),
          "Cannot start the program from a temporary folder (TMPDIR chooses where)");
    }
  }
  UserProcess(const UserProcess&) = delete;
  UserProcess& operator=(const UserProcess&) = delete;
  ~UserProcess() { finish(); }

  void send(int signal) const {
    if (id_ > 0) kill(has_group_ ? -id_ : id_, signal);
  }

  /// It stays a zombie, so that its number cannot become another's.
  bool has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  }

  /// Kills what is left, and gives the status as `waitpid` does.
  int finish() {
    const auto delay = delay_shutdown();
    send(SIGKILL);
    int status = 0;
    while (id_ > 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

 private:
  pid_t id_ = 0;
  bool has_group_;
  AtShutdown killer_{[this] { finish(); }};
};

}  // namespace

ProcessEnd run_process(const std::filesystem::path& executable, const ProgramRequest& request,
                       Connection connection, const std::vector<std::string>& environment,
                       Progress& progress) {
  const bool on_terminal = connection == Connection::terminal;
  std::optional<SignalOverride> on_broken_pipe;
  if (on_terminal) on_broken_pipe.emplace(SIGPIPE, [](int) {});
  const auto is_interrupted = [&] { return request.interrupted && request.interrupted(); };
  OutputPipe pipe;
  UserProcess process(executable, request, connection, environment, pipe.inlet());
  pipe.close_inlet();

  ProcessEnd end;
  std::optional<std::chrono::steady_clock::time_point> interrupted;
  bool passed_on = false;
  while (!process.has_ended()) {
    progress.check();
    pipe.take(end.output, on_terminal, 10);
    const auto now = std::chrono::steady_clock::now();
    if (!interrupted && is_interrupted()) interrupted = now;
    if (!interrupted) continue;
    if ((!on_terminal || now > *interrupted + pass_on_after) && !std::exchange(passed_on, true))
      process.send(SIGINT);
    if (now > *interrupted + kill_after) process.send(SIGKILL);
  }
  const int status = process.finish();
  // The pipe is soon empty, unless a child of the program's goes on writing.
  for (int left = 32; left > 0 && pipe.take(end.output, on_terminal, 0);) --left;

  end.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status)) end.ending = recorded::Ending::killed;
  if (is_interrupted() || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT))
    end.ending = recorded::Ending::interrupted;
  return end;
}

}  // namespace dim3viz
