#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launch/arch.h"
#include "launch/coverage.h"
#include "launch/finding.h"

namespace dim3viz {

/// Everything worth saying about a launch, gravest first.
std::vector<Finding> check(const Launch& launch, const Arch& arch, const std::optional<Data>& data);

}  // namespace dim3viz
