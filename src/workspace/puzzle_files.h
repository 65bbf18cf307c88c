#pragma once

// The student's own answers to the puzzles, and which of them have been right.

#include "compile/puzzles.h"
#include "scene/scene.h"

namespace dim3viz {

std::filesystem::path answer_file(const Puzzle& puzzle);

/// Shows that file, which is made from the puzzle's starter if it does not exist yet.
void show_puzzle(Scene& scene, const Puzzle& puzzle);

bool was_solved(const Puzzle& puzzle);
void note_solved(const Puzzle& puzzle);

}  // namespace dim3viz
