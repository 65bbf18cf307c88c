# Defines `lessons` of lessons.h. This is the order of the picker.
set(lessons first-program dim3 warps saxpy unified-memory assert coalescing pitch memory-spaces atomics
  occupancy latency transpose matmul stencil reduction scan histogram sparse rays
  swizzles ladder attention streams pinned-memory
  graphs pytorch-trace interop)

if(NOT has_runtime)
  list(REMOVE_ITEM lessons first-program unified-memory streams pinned-memory graphs)
endif()

set(lesson_entries)
foreach(name ${lessons})
  set(file ${CMAKE_CURRENT_LIST_DIR}/lessons/${name}.lesson)
  file(READ ${file} text)
  string(APPEND lesson_entries "{\"${name}\", R\"lesson(${text})lesson\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT lessons.cpp @ONLY CONTENT [[
#include "assets/lessons.h"
std::span<const dim3viz::embedded::LessonFile> dim3viz::embedded::lessons() {
  static constexpr LessonFile all[] = {@lesson_entries@};
  return all;
}
]])
target_sources(assets PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lessons.cpp)
