#pragma once

// The built-in puzzles: kernels with a part left out, which the student writes.

#include <optional>
#include <span>

#include "compile/options.h"

namespace dim3viz {

struct Puzzle {
  std::string_view name;  ///< Of its file in assets/puzzles.
  std::string_view title;
  std::string_view hint;
  std::optional<std::uint64_t> most_sectors;
  bool forbids_conflicts = false;
};

/// From the easiest to the hardest.
std::span<const Puzzle> puzzles();

/// By its name, or its number from 1. Throws std::invalid_argument.
const Puzzle& find_puzzle(std::string_view name);

/// What it asks, as one paragraph.
std::string puzzle_task(const Puzzle& puzzle);

/// The file that the student starts from.
std::string puzzle_starter(const Puzzle& puzzle);

CompileOptions puzzle_answer(const Puzzle& puzzle);

}  // namespace dim3viz
