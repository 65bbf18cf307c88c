#pragma once

#include "compile/puzzles.h"
#include "subject/comparison.h"

namespace dim3viz {

/// Adds what the puzzle asks beyond the right outputs, and sets `solved`.
void judge_puzzle(const Puzzle& puzzle, const LoadedCode& answer, Comparison& result);

}  // namespace dim3viz
