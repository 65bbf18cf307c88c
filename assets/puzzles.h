#pragma once

#include <span>
#include <string_view>

namespace dim3viz::embedded {

struct PuzzleFile {
  std::string_view name;
  std::string_view text;
};

/// Those of puzzles/, each with its answer.
std::span<const PuzzleFile> puzzles();

}  // namespace dim3viz::embedded
