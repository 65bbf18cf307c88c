#include "base/child.h"

#include <sys/wait.h>

#include <csignal>
#include <reproc++/reproc.hpp>
#include <thread>

#include "base/system.h"

namespace dim3viz {

using namespace std::chrono_literals;

namespace {

/// `leader` is `timeout`, which gives all that it starts a process group.
void kill_group(int leader) {
  if (leader <= 0) return;
  kill(leader, SIGKILL);
  kill(-leader, SIGKILL);
  waitpid(leader, nullptr, 0);
  // Those that nothing reaps stay in the group, so the wait has an end.
  for (int left = 20; left > 0 && kill(-leader, 0) == 0; --left) std::this_thread::sleep_for(10ms);
}

}  // namespace

ChildResult run_child(const std::vector<std::string>& command, const TemporaryFolder& folder,
                      std::chrono::seconds limit, Progress& progress) {
  // reproc would add a second TMPDIR after the user's, and nvcc takes the first.
  std::vector<std::string> words = with_time_limit(command, limit);
  // Its messages are read, so they must be in English.
  words.insert(words.begin(), {"env", "LANGUAGE=en", "TMPDIR=" + folder.path().string()});
  reproc::options options;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::stdout_;
  options.stop = {{reproc::stop::terminate, 3s}, {reproc::stop::kill, 1s}};

  const auto start = std::chrono::steady_clock::now();
  int leader = 0;
  const AtShutdown killer([&leader] { kill_group(leader); });
  reproc::process process;
  {
    const auto delay = delay_shutdown();
    if (const auto error = process.start(words, options))
      throw std::system_error(error, "Cannot start \"env\", which is part of coreutils");
    leader = process.pid().first;
  }
  ChildResult result;
  while (true) {
    progress.report(0);
    if (process.poll(reproc::event::out, 20ms).first == 0) continue;
    std::uint8_t buffer[4096];
    const auto [size, error] = process.read(reproc::stream::out, buffer, sizeof buffer);
    if (error) break;
    if (result.output.size() < 1U << 20U) result.output.append(buffer, buffer + size);
  }
  result.status = process.wait(reproc::infinite).first;
  result.timed_out = result.status != 0 && std::chrono::steady_clock::now() - start >= limit;
  return result;
}

}  // namespace dim3viz
