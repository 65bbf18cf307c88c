#include <fmt/format.h>

#include "app/commands/puzzles.h"
#include "app/commands/report.h"
#include "workspace/puzzle_files.h"

namespace dim3viz {

int run_puzzles(const std::string& name, bool json) {
  if (!name.empty() && !json) {
    fmt::print("{}", puzzle_starter(find_puzzle(name)));
    return 0;
  }
  Json list = Json::array();
  for (const Puzzle& puzzle : name.empty() ? puzzles() : std::span(&find_puzzle(name), 1)) {
    list.push_back({{"name", puzzle.name},
                    {"title", puzzle.title},
                    {"task", puzzle_task(puzzle)},
                    {"starter", puzzle_starter(puzzle)},
                    {"solved", was_solved(puzzle)}});
    if (!json)
      fmt::print("{:>2}  {:<12} {}{}\n", list.size(), puzzle.name, puzzle.title,
                 was_solved(puzzle) ? " (solved)" : "");
  }
  if (json) print_json({{"puzzles", list}});
  return 0;
}

}  // namespace dim3viz
