#pragma once

// A mapping, written out.

#include <string>
#include <vector>
#include "subject/subject.h"

namespace dim3viz {

/// The index arithmetic, a line to an axis, filled in for the thread that takes `element`.
std::vector<std::string> mapping_formulas(const Subject& subject,
                                          const std::optional<Thread>& thread,
                                          const std::optional<Size3>& element);

/// The data, what each block takes and, for an automatic grid, the ceiling division.
std::string mapping_summary(const Subject& subject);

}  // namespace dim3viz
