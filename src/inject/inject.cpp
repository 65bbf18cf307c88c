// The driver calls InitializeInjection when a process starts CUDA. From then on, a thread of ours
// has CUPTI's records written to the log, until the process exits or a signal ends it.

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <thread>

#include "inject/buffers.h"
#include "inject/log_writer.h"

namespace dim3viz::injected {
namespace {

using namespace std::chrono_literals;

/// A process that is killed outright loses what it did in about this time.
constexpr auto flush_period = 25ms;

/// A program that has crashed may hold a lock that CUPTI needs.
constexpr auto wait_after_signal = 2s;

Cupti loaded_cupti;
std::optional<LogWriter> process_log;
pid_t logging_process = 0;  ///< A forked child has our handlers, but neither our thread nor CUDA.
sem_t end_is_near;
std::atomic<bool> log_has_ended = false;
std::atomic<unsigned> buffers_taken = 0;

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = take_spare_buffer();
  *size = *buffer == nullptr ? 0 : buffer_bytes;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  if (!log_has_ended && getpid() == logging_process) process_log->take_buffer(buffer, used);
  ++buffers_taken;
  keep_spare_buffer(buffer);
}

bool wait_for_end() {
  constexpr long second = 1'000'000'000;
  timespec until{};
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += std::chrono::nanoseconds(flush_period).count();
  until.tv_sec += until.tv_nsec / second;
  until.tv_nsec %= second;
  return sem_timedwait(&end_is_near, &until) == 0;
}

/// CUPTI reports to whoever has asked last. If that is still us, a record that we ask for arrives.
bool is_displaced() {
  const unsigned before = buffers_taken;
  if (loaded_cupti.dump == nullptr ||
      loaded_cupti.dump(CUPTI_ACTIVITY_KIND_DEVICE) != CUPTI_SUCCESS)
    return false;
  loaded_cupti.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  return buffers_taken == before;
}

void keep_flushing() {
  while (!wait_for_end()) loaded_cupti.flush(0);
  loaded_cupti.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (is_displaced()) process_log->write({.kind = captured::Entry::displaced});
  process_log->write({.kind = captured::Entry::end});
  log_has_ended = true;
}

/// It does only what a signal's handler may do.
void end_log(std::chrono::milliseconds patience) {
  if (getpid() != logging_process) return;
  sem_post(&end_is_near);
  constexpr timespec step{.tv_nsec = 1'000'000};
  for (; !log_has_ended && patience > 0ms; patience -= 1ms) nanosleep(&step, nullptr);
}

void end_log_at_signal(int number) {
  end_log(wait_after_signal);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// A signal that the program handles or ignores is left to it.
void catch_fatal_signals() {
  for (const int number :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = end_log_at_signal;
    sigaction(number, &action, nullptr);
  }
}

/// The program's signals must not come to our thread.
void start_flushing() {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  sem_init(&end_is_near, 0, 0);
  std::thread(keep_flushing).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void start_logging() {
  const char* folder = std::getenv(captured::folder_variable);
  if (folder == nullptr || logging_process != 0) return;
  logging_process = getpid();
  process_log.emplace(loaded_cupti, folder);
  if (const std::string failure = start_cupti(loaded_cupti, give_buffer, take_buffer);
      !failure.empty())
    return process_log->write({.kind = captured::Entry::failure}, failure);
  start_flushing();
  catch_fatal_signals();
  std::atexit([] { end_log(30s); });
}

}  // namespace
}  // namespace dim3viz::injected

/// The program goes on even if it cannot be recorded.
extern "C" int InitializeInjection() {
  dim3viz::injected::start_logging();
  return 1;
}
