#pragma once

// The defaults that only running the kernel can tell.

#include <set>

#include "guess/rehearsal.h"

namespace dim3viz {

class Defaults {
 public:
  /// Rehearses if need be, and gives a shape of its own to each buffer that so far has the shape of
  /// the launch.
  Defaults(Plan& plan, bool hurry, Progress& progress);

  const Rehearsal& rehearsal() const { return rehearsal_; }

  /// Gives inputs that nobody has filled values that can be told apart. False if there are none.
  bool fill(std::vector<Argument>& arguments) const;

  /// Enlarges each buffer whose size is a guess and that the trial overran. False if there is none.
  bool grow(std::vector<Argument>& arguments, const Trace& trial) const;

 private:
  Shaper shaper(const std::vector<Argument>& arguments) const;
  void reshape(std::vector<Argument>& arguments) const;

  Size3 reach_;
  std::set<std::string> shapeless_;
  Rehearsal rehearsal_;
};

}  // namespace dim3viz
