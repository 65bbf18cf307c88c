# Defines `programs` of programs.h, by running each of programs/*.cu on dim3viz's own runtime.
add_executable(record_programs record_programs.cpp)
target_link_libraries(record_programs PRIVATE program)
compile_as(cold 1 record_programs)

file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
set(cache ${CMAKE_CURRENT_BINARY_DIR}/programs-cache)
add_custom_command(OUTPUT programs.cpp
  COMMAND ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${cache}
    $<TARGET_FILE:record_programs> ${CMAKE_CURRENT_BINARY_DIR}/programs.cpp ${programs}
  DEPENDS ${programs} record_programs runtime
  COMMENT "Recording the example programs" VERBATIM)
add_library(example_programs STATIC ${CMAKE_CURRENT_BINARY_DIR}/programs.cpp)
target_link_libraries(example_programs PUBLIC options)
target_compile_options(example_programs PRIVATE -Wno-overlength-strings)
