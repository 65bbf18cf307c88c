#include "runtime/running.h"

#include <fmt/format.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "base/numbers.h"
#include "base/system.h"
#include "runtime/ending.h"

namespace dim3viz::runtime {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

std::atomic<Progress*> cancellable = nullptr;
std::atomic<bool> interrupted = false;

std::string time_left_text(std::chrono::duration<double> time) {
  return time < 100s ? fmt::format("{:.0f} s", time.count())
                     : fmt::format("{:.0f} min", time / 1min);
}

class Display {
 public:
  /// It is never destroyed, since its thread runs until the process ends.
  static Display& get() {
    static Display& display = *new Display;
    return display;
  }

  void start(std::string kernel, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    kernel_ = std::move(kernel);
    progress_ = &progress;
    started_ = Time::now();
    ++launches_;
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    progress_ = nullptr;
    if (std::exchange(shown_, false)) std::fputs("\033[K", stderr);
  }

 private:
  Display() {
    std::thread([this] {
      // A terminal's line is rewritten in place. A log gets a line now and then.
      const bool is_terminal = stderr_is_terminal();
      for (auto due = Time::now() + (is_terminal ? 1s : 10s);; std::this_thread::sleep_for(200ms)) {
        if (Time::now() >= due && show(is_terminal) && !is_terminal) due = Time::now() + 30s;
      }
    }).detach();
  }

  bool show(bool is_terminal) {
    const std::scoped_lock lock(mutex_);
    if (progress_ == nullptr) return false;
    std::string text = fmt::format("dim3viz: launch {}, {}", grouped(launches_), kernel_);
    const double done = progress_->fraction();
    if (const auto spent = Time::now() - started_; done > 0 && done < 1 && spent > 500ms)
      text += fmt::format(", {:.0f}%, about {} left", 100 * done,
                          time_left_text(spent * (1 - done) / done));
    // The cursor goes back and the line does not wrap, so that the program's own output stays
    // whole.
    shown_ = is_terminal;
    text =
        is_terminal ? "\0337\033[?7l\033[K" + text + " (Ctrl+C stops)\033[?7h\0338" : text + "\n";
    std::fputs(text.c_str(), stderr);
    return true;
  }

  std::mutex mutex_;
  std::string kernel_;
  const Progress* progress_ = nullptr;
  Time::time_point started_;
  std::uint64_t launches_ = 0;
  bool shown_ = false;
};

[[gnu::constructor]] void handle_interruption() {
  std::signal(SIGINT, [](int signal) {
    Progress* progress = cancellable;
    if (progress == nullptr && !interrupted) die_of(signal);
    interrupted = true;
    if (progress != nullptr) progress->cancel();
  });
}

}  // namespace

RunningLaunch::RunningLaunch(std::string kernel) {
  Display::get().start(std::move(kernel), progress);
  cancellable = &progress;
}

RunningLaunch::~RunningLaunch() {
  cancellable = nullptr;
  Display::get().stop();
}

bool was_interrupted() { return interrupted; }

}  // namespace dim3viz::runtime
