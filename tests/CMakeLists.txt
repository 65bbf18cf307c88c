find_package(doctest REQUIRED)
find_package(X11 REQUIRED)
include(doctest)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(test_support PRIVATE DIM3VIZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support
  PUBLIC layers doctest::doctest nlohmann_json::nlohmann_json reproc++
  PRIVATE PNG::PNG X11::X11 ZLIB::ZLIB)

add_library(test_kernels STATIC gpu/probes.cu)
target_link_libraries(test_kernels PRIVATE launch)
target_compile_options(test_kernels PRIVATE -Wno-deprecated-gpu-targets)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/support/[^/]*$")
add_executable(dim3viz_tests ${sources})
target_link_libraries(dim3viz_tests PRIVATE test_kernels test_support)
add_dependencies(dim3viz_tests dim3viz)
doctest_discover_tests(dim3viz_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)

# A folder's own list adds what only its tests need.
file(GLOB lists CONFIGURE_DEPENDS */needs.cmake)
foreach(list ${lists})
  include(${list})
endforeach()

compile_as(cold 16 test_support)
compile_as(cold 15 dim3viz_tests)
