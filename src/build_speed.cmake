# What keeps the build short. Most of a compiler's time goes into reading the same headers and
# optimising the same templates again, so headers are precompiled, sources are compiled in batches,
# and code is optimised only as much as its work needs.

# `hot` is for loops over pixels, voxels, lanes or bytes, and `cold` for the rest, whose time is
# small beside theirs.
set(flags_when_hot -O3)
set(flags_when_cold -Og)

# A precompiled header serves only code that has the same flags.
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
foreach(heat hot cold)
  add_library(${heat}_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(${heat}_headers PRIVATE options fmt::fmt glm::glm-header-only)
  target_compile_options(${heat}_headers PRIVATE "$<$<CONFIG:Release>:${flags_when_${heat}}>")
  target_precompile_headers(${heat}_headers PRIVATE <fmt/format.h> <fmt/ranges.h> <glm/glm.hpp>
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <ranges> <set> <span>
    <variant> <vector>)
endforeach()

# An edit compiles its whole batch again, so `batch` is as many files as take at most fifteen seconds.
function(compile_as heat batch target)
  target_link_libraries(${target} PRIVATE fmt::fmt glm::glm-header-only)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${flags_when_${heat}}>")
  if(heat STREQUAL hot)
    # The linker keeps the first copy of each inline function, which must not be a cold one.
    target_link_options(${target} INTERFACE
      "SHELL:-Wl,--whole-archive \"$<TARGET_FILE:${target}>\" -Wl,--no-whole-archive")
  endif()
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${heat}_headers)
  endif()
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch})
    # GCC then seldom stops to collect its garbage, which saves a tenth of its time.
    target_compile_options(${target} PRIVATE
      -pipe $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
  endif()
endfunction()
