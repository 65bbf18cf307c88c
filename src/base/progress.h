#pragma once

#include <atomic>
#include <cstdint>
#include <stdexcept>

namespace dim3viz {

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("Cancelled.") {}
};

/// Shared between slow work and the thread that watches it.
class Progress {
 public:
  /// Called by the work. Throws `Cancelled` once it is no longer wanted.
  void report(double fraction) {
    fraction_ = fraction;
    check();
  }
  void report(std::uint64_t done, std::uint64_t total) {
    report(static_cast<double>(done) / static_cast<double>(total));
  }
  void check() const {
    if (cancelled_) throw Cancelled();
  }

  double fraction() const { return fraction_; }
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace dim3viz
