#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launch/arch.h"
#include "launch/coverage.h"

namespace dim3viz {

enum class Severity : std::uint8_t { error, warning, note };

std::string_view name_of(Severity severity);

struct Finding {
  Severity severity = Severity::note;
  std::string_view code;  ///< Stable: scripts match on it.
  std::string cause;
  std::string fix;

  std::string message() const { return cause + " " + fix; }
};

/// Everything worth saying about a launch, gravest first.
std::vector<Finding> check(const Launch& launch, const Arch& arch, const std::optional<Data>& data);

}  // namespace dim3viz
