#pragma once

#include <csignal>

namespace dim3viz {

/// Handles a signal in its own way while it lives. A call that the signal interrupts fails.
class SignalOverride {
 public:
  SignalOverride(int number, void (*handler)(int)) : number_(number) {
    struct sigaction action = {};
    action.sa_handler = handler;
    sigaction(number, &action, &before_);
  }
  SignalOverride(const SignalOverride&) = delete;
  SignalOverride& operator=(const SignalOverride&) = delete;
  ~SignalOverride() { sigaction(number_, &before_, nullptr); }

 private:
  int number_;
  struct sigaction before_ = {};
};

}  // namespace dim3viz
