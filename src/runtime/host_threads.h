#pragma once

// The program's threads, as far as the model of time needs to know them.

#include <chrono>
#include <vector>

namespace dim3viz::runtime {

/// The first thread is 0, and the others count up as they first ask.
unsigned thread_number();

/// Those of the numbered threads that have ended since this was last asked.
std::vector<unsigned> take_ended_threads();

/// A real clock that stands still while this thread is inside the runtime.
class HostClock {
 public:
  static std::chrono::steady_clock::duration now();

  /// While one lives, the clock stands still.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();
  };
};

}  // namespace dim3viz::runtime
