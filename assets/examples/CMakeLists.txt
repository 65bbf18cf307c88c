set(entries)
file(GLOB files CONFIGURE_DEPENDS *.cu)
foreach(file ${files})
  cmake_path(GET file STEM name)
  set(entry ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(OUTPUT ${entry}
    COMMAND ${CMAKE_COMMAND} -Dnvcc=${CMAKE_CUDA_COMPILER} -Dhost_compiler=${CMAKE_CUDA_HOST_COMPILER}
      "-Dlanguage_flags=${kernel_language_flags}" -Dfile=${file} -Dentry=${entry} -P ${CMAKE_CURRENT_SOURCE_DIR}/compile.cmake
    DEPENDS ${file} compile.cmake
    COMMENT "Compiling the example ${name}" VERBATIM)
  list(APPEND entries ${entry})
  string(APPEND includes "#include \"${name}.inc\"\n")
endforeach()

file(CONFIGURE OUTPUT examples.cpp @ONLY CONTENT [[
#include "assets/examples/examples.h"
using namespace std::string_view_literals;
std::span<const dim3viz::embedded::Example> dim3viz::embedded::examples() {
  static constexpr Example all[] = {
@includes@  };
  return all;
}
]])
add_library(examples STATIC ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp ${entries})
target_link_libraries(examples PUBLIC options)
target_compile_options(examples PRIVATE -Wno-overlength-strings)
