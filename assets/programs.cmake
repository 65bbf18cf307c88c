# Defines `programs` of programs.h.
file(GLOB recordings CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/programs/*.recording)

set(program_entries)
foreach(file ${recordings})
  cmake_path(GET file STEM name)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND program_entries "{\"${name}\", \"${bytes}\"sv},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT programs.cpp @ONLY CONTENT [[
#include "assets/programs.h"
#include <vector>
using namespace std::literals;
std::span<const dim3viz::embedded::ExampleProgram> dim3viz::embedded::programs() {
  static const std::vector<ExampleProgram> all{@program_entries@};
  return all;
}
]])
target_sources(assets PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/programs.cpp)
