#pragma once

#include <span>
#include <string>
#include <vector>

namespace dim3viz::cu {

/// The source without the statements that have a part on these lines, and with all else in its
/// place. Only the head of an `if` or a loop goes, so its body then runs once. Throws
/// std::invalid_argument for a line that has no code.
std::string with_lines_off(std::string text, std::span<const unsigned> lines);

/// Where those lines are after an edit. Those that the edit has changed are left out.
std::vector<unsigned> lines_after_edit(std::span<const unsigned> lines, std::string_view before,
                                       std::string_view after);

}  // namespace dim3viz::cu
