#pragma once

// A thread's variables at some time, replayed from the log.

#include "trace/variable_log.h"

namespace dim3viz {

struct PartValue {
  enum State : std::uint8_t {
    unset,
    known,
    undefined,  ///< It comes from an unset variable, or from a lane that took no part in a shuffle.
    lost        ///< The compiler has not said where it is.
  };

  State state = unset;
  bool is_fresh = false;  ///< It has just been set.
  std::uint64_t bits = 0;
};

struct HeldVariable {
  const NamedVariable* variable = nullptr;
  unsigned depth = 0;            ///< Of the call.
  std::vector<PartValue> parts;  ///< As the variable has them.
  unsigned line = 0;             ///< That set it last.

  bool is_fresh() const { return std::ranges::any_of(parts, &PartValue::is_fresh); }
};

class WarpVariables {
 public:
  /// Once the warp has run this many stretches. What was set from `fresh_from` on is fresh.
  WarpVariables(const VariableLog& log, unsigned warp, unsigned stretches, unsigned fresh_from);

  /// False if the log was full by then.
  bool recorded() const { return recorded_; }

  /// Those in scope, from the kernel's first to the last of the innermost call. A variable that an
  /// inner one of the same name hides is among them.
  std::vector<HeldVariable> of(unsigned lane) const;

  /// Each value that a thread's variables took, in order, as far as it was recorded.
  struct History {
    std::vector<HeldVariable> values;
    bool cut_short = false;
  };
  static History history(const VariableLog& log, unsigned thread);

 private:
  using Change = VariableLog::Change;

  struct Slot {
    sim::Mask in_scope = 0;
    std::vector<std::array<const Change*, warp_size>> last;  ///< For each part.
  };

  /// Returns the lanes in which it gave a variable a value.
  sim::Mask apply(const Change& change);
  HeldVariable held(unsigned depth, unsigned variable, unsigned lane) const;

  const VariableLog* log_;
  unsigned fresh_from_;
  bool recorded_ = true, lasting_only_ = false;
  std::map<std::pair<unsigned, unsigned>, Slot> slots_;  ///< By depth and variable.
};

/// Whether a later variable of the same call has its name.
bool is_hidden(const HeldVariable& held, std::span<const HeldVariable> all);

}  // namespace dim3viz
