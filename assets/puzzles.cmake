# Defines `puzzles` of puzzles.h.
set(puzzle_entries)
file(GLOB files CONFIGURE_DEPENDS puzzles/*.cu)
foreach(file ${files})
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND puzzle_entries "{\"${name}\", R\"puzzle(${text})puzzle\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT puzzles.cpp @ONLY CONTENT [[
#include "assets/puzzles.h"
std::span<const dim3viz::embedded::PuzzleFile> dim3viz::embedded::puzzles() {
  static constexpr PuzzleFile all[] = {@puzzle_entries@};
  return all;
}
]])
target_sources(assets PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/puzzles.cpp)
