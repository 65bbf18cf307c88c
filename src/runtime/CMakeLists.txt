# This layer is linked into users' programs in place of NVIDIA's runtime, and never into dim3viz.
if(NOT has_runtime)
  return()
endif()

find_package(cpptrace REQUIRED)
find_library(DWARF_LIBRARY dwarf REQUIRED)
find_path(DWARF_INCLUDE_DIR libdwarf.h PATH_SUFFIXES libdwarf libdwarf-2 REQUIRED)

set(uses base launch ptx recording sim timing trace)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(runtime SHARED ${sources})
target_link_libraries(runtime PRIVATE options ${uses} CUDA::toolkit cpptrace::cpptrace TBB::tbb
  ${DWARF_LIBRARY})
target_include_directories(runtime SYSTEM PRIVATE ${DWARF_INCLUDE_DIR})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(runtime PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(runtime PROPERTIES OUTPUT_NAME dim3viz_runtime LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
limit_includes(runtime ${uses})
compile_as(cold 8 runtime)
