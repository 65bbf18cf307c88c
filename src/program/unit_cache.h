#pragma once

// Compiled units, kept from one run to the next. A cache that cannot be used only costs time.

#include "program/unit.h"

namespace dim3viz {

/// Nothing unless all its inputs are as they were.
std::optional<CompiledUnit> recall_unit(const std::string& key);

/// A header that appears in one of the `searched` folders may take the place of an input. A unit is
/// not kept if an input has changed since the compiler's `start`.
void remember_unit(const std::string& key, const CompiledUnit& unit,
                   const std::vector<std::string>& searched, std::filesystem::file_time_type start);

}  // namespace dim3viz
