#pragma once

#include <string>

namespace dim3viz {

/// Lists the puzzles or, given a name, prints the file that a student starts from.
int run_puzzles(const std::string& name, bool json);

}  // namespace dim3viz
