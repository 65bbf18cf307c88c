#pragma once

#include <functional>
#include <future>

#include "base/progress.h"

namespace dim3viz {

/// Work on another thread, which is cancelled once nobody wants it.
template <class Result>
class Errand {
 public:
  template <class Work>
  explicit Errand(Work work) : result_(std::async(std::launch::async, work, std::ref(progress_))) {}
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() { progress_.cancel(); }

  Result get(Progress& progress) {
    while (result_.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready)
      progress.check();
    return result_.get();
  }

 private:
  Progress progress_;
  std::future<Result> result_;
};

}  // namespace dim3viz
