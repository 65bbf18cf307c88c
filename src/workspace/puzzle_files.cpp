#include "workspace/puzzle_files.h"

#include <fmt/format.h>

#include "base/folders.h"
#include "base/output_file.h"
#include "scene/another_file.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path solved_mark(const Puzzle& puzzle) {
  return data_folder() / "puzzles" / "solved" / puzzle.name;
}

void write_if_absent(const fs::path& path, std::string_view text) {
  if (exists(path)) return;
  create_directories(path.parent_path());
  OutputFile file(path, OutputFile::IfTaken::number);
  file.write(text);
  file.commit();
}

}  // namespace

fs::path answer_file(const Puzzle& puzzle) {
  return data_folder() / "puzzles" / fmt::format("{}.cu", puzzle.name);
}

void show_puzzle(Scene& scene, const Puzzle& puzzle) {
  write_if_absent(answer_file(puzzle), puzzle_starter(puzzle));
  show_kernel(scene, {.file = answer_file(puzzle)});
  scene.kernel.trusted = true;
  scene.kernel.reference.puzzle = puzzle.name;
  scene.launch.shared = scene.launch.regs = 0;
  forget_words(scene);
}

bool was_solved(const Puzzle& puzzle) {
  std::error_code unreadable;
  return exists(solved_mark(puzzle), unreadable);
}

void note_solved(const Puzzle& puzzle) { write_if_absent(solved_mark(puzzle), ""); }

}  // namespace dim3viz
