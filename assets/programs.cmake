# Defines `programs` of programs.h, by running each of programs/*.cu on dim3viz's own runtime.
if(has_runtime)
  add_executable(record_programs record_programs.cpp)
  target_link_libraries(record_programs PRIVATE profile program)
  compile_as(cold 1 record_programs)

  file(GLOB programs CONFIGURE_DEPENDS programs/*.cu programs/*.json.gz)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/programs.cpp)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/programs-cache
      $<TARGET_FILE:record_programs> ${source} ${programs}
    DEPENDS ${programs} record_programs runtime
    COMMENT "Recording the example programs" VERBATIM)
else()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/no_programs.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
#include "assets/programs.h"
std::span<const dim3viz::embedded::ExampleProgram> dim3viz::embedded::programs() { return {}; }
]])
endif()
add_library(example_programs STATIC ${source})
target_link_libraries(example_programs PUBLIC options)
target_compile_options(example_programs PRIVATE -Wno-overlength-strings)
