#include "runtime/host_threads.h"

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

namespace dim3viz::runtime {
namespace {

struct EndedThreads {
  /// It is never destroyed, since threads may end after the program's destructors have run.
  static EndedThreads& get() {
    static EndedThreads& only = *new EndedThreads;
    return only;
  }

  std::mutex mutex;
  std::vector<unsigned> numbers;
};

struct Farewell {
  ~Farewell() {
    const std::scoped_lock lock(EndedThreads::get().mutex);
    EndedThreads::get().numbers.push_back(number);
  }

  unsigned number = 0;
};

thread_local unsigned clock_pauses = 0;
// NOLINTBEGIN(bugprone-throwing-static-initialization): they are constants.
constinit thread_local std::chrono::steady_clock::time_point paused_at;
constinit thread_local std::chrono::steady_clock::duration time_paused{0};
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace

unsigned thread_number() {
  static std::atomic<unsigned> last = 0;
  thread_local std::optional<unsigned> own;
  if (own) return *own;
  own = gettid() == getpid() ? 0 : ++last;
  if (*own != 0) {
    thread_local Farewell farewell;
    farewell.number = *own;
  }
  return *own;
}

std::vector<unsigned> take_ended_threads() {
  const std::scoped_lock lock(EndedThreads::get().mutex);
  return std::exchange(EndedThreads::get().numbers, {});
}

std::chrono::steady_clock::duration HostClock::now() {
  return (clock_pauses > 0 ? paused_at : std::chrono::steady_clock::now()).time_since_epoch() -
         time_paused;
}

HostClock::Pause::Pause() {
  if (clock_pauses++ == 0) paused_at = std::chrono::steady_clock::now();
}

HostClock::Pause::~Pause() {
  if (--clock_pauses == 0) time_paused += std::chrono::steady_clock::now() - paused_at;
}

}  // namespace dim3viz::runtime
