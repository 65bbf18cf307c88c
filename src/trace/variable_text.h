#pragma once

// A variable's value as a programmer would write it.

#include "trace/variable_state.h"

namespace dim3viz {

/// Nothing for a pointer, and for a value that is not known.
std::optional<double> number_of(const ptx::Part& part, const PartValue& value);

struct ValueWriter {
  const sim::Program& program;
  const DeviceState& state;
  bool brief = false;  ///< With six digits of a float, and without the names of fields.

  /// "12", "true", "97 'a'", "a + 12" or "not set"
  std::string text(const ptx::Part& part, const PartValue& value) const;

  /// "{x = 1, y = 2}" or "{{1, 2}, {3, ?}}"
  std::string text(const HeldVariable& held) const;
};

/// `x`, `3` and `y` for `.x[3].y`.
std::vector<std::string> selectors_of(const ptx::Part& part);

}  // namespace dim3viz
