#pragma once

#include <functional>
#include <future>
#include <thread>

#include "base/progress.h"

namespace dim3viz {

/// Slow work on a thread of its own, which the frame loop polls. Destroying it cancels it and
/// waits.
template <class Result>
class Job {
 public:
  /// `wake` is called on the job's thread once the result is ready.
  Job(std::function<Result(Progress&)> work, std::function<void()> wake) {
    std::packaged_task<Result(Progress&)> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::jthread([this, task = std::move(task), wake = std::move(wake)]() mutable {
      task(progress_);
      wake();
    });
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { cancel(); }

  bool ready(std::chrono::milliseconds patience = {}) const {
    return result_.wait_for(patience) == std::future_status::ready;
  }
  double fraction() const { return progress_.fraction(); }
  void cancel() { progress_.cancel(); }

  /// Waits for the result, or throws what the work threw. Call it once.
  Result take() { return result_.get(); }

 private:
  Progress progress_;
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace dim3viz
