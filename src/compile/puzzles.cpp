#include "compile/puzzles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "assets/puzzles.h"
#include "base/text.h"

namespace dim3viz {
namespace {

constexpr Puzzle all_puzzles[] = {
    {"guard", "A guard", "Only threads whose index is below n have an element."},
    {"blocks", "Several blocks", "Each block before this one has taken blockDim.x elements."},
    {"matrix", "Rows and columns", "Row r starts at element r * width. Guard both axes."},
    {"grid-stride", "More elements than threads",
     "Start at the thread's global index, and leap by gridDim.x * blockDim.x.", 75},
    {"coalesce", "Coalescing",
     "Let threadIdx.x choose the column, so that a warp reads along a row.", 256},
    {"stencil", "Neighbours through shared memory",
     "Load each element once, and the two beside the block as well. Then call __syncthreads().",
     38},
    {"reduce", "A block's sum",
     "Halve the number of working threads at each step, with a barrier after each.", 36, true},
    {"histogram", "A histogram", "Two threads may want the same bin at once, so use atomicAdd."},
    {"transpose", "A transpose without conflicts",
     "Read and write global memory along rows, and give each row of the tile one spare element.",
     1024, true},
    {"matmul", "A tiled product",
     "Each thread loads one element of each tile. You need a barrier before the tiles are used, "
     "and one after.",
     216},
};

std::string_view text_of_puzzle(const Puzzle& puzzle) {
  return std::ranges::find(embedded::puzzles(), puzzle.name, &embedded::PuzzleFile::name)->text;
}

}  // namespace

std::span<const Puzzle> puzzles() { return all_puzzles; }

const Puzzle& find_puzzle(std::string_view name) {
  for (const Puzzle& puzzle : all_puzzles) {
    if (folded(name) == puzzle.name || folded(name) == std::to_string(&puzzle - all_puzzles + 1))
      return puzzle;
  }
  throw std::invalid_argument(
      fmt::format("There is no puzzle {}. Use one of {}, or its number.", excerpt(name),
                  fmt::join(std::views::transform(all_puzzles, &Puzzle::name), ", ")));
}

std::string puzzle_task(const Puzzle& puzzle) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : lines_of(text_of_puzzle(puzzle))) {
    if (!line.starts_with("// ")) break;
    lines.push_back(line.substr(3));
  }
  return fmt::to_string(fmt::join(lines, " "));
}

// In a puzzle's file, the answer lies between `// Answer` and `// End`. A line of it that starts
// with `//>` is what the student gets in its place.
std::string puzzle_starter(const Puzzle& puzzle) {
  std::string starter;
  bool in_answer = false;
  for (const std::string_view line : lines_of(trimmed(text_of_puzzle(puzzle)))) {
    const std::string_view content = trimmed(line);
    if (content == "// Answer" || content == "// End") {
      in_answer = content == "// Answer";
    } else if (content.starts_with("//> ")) {
      starter += fmt::format("{}{}\n", line.substr(0, line.find('/')), content.substr(4));
    } else if (!in_answer) {
      starter += fmt::format("{}\n", line);
    }
  }
  return starter;
}

CompileOptions puzzle_answer(const Puzzle& puzzle) {
  return {.file = fmt::format("/{}-answer.cu", puzzle.name),
          .carried = Texts({{Texts::own, std::string(text_of_puzzle(puzzle))}})};
}

}  // namespace dim3viz
