find_package(doctest REQUIRED)
find_package(reproc++ REQUIRED)
find_package(X11 REQUIRED)
include(doctest)

add_library(test_support STATIC
  support/desktop.cpp support/files.cpp support/image.cpp support/main.cpp
  support/needs.cpp support/process.cpp support/random.cpp support/x11.cpp)
target_compile_definitions(test_support PRIVATE DIM3VIZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support
  PUBLIC display export workspace doctest::doctest nlohmann_json::nlohmann_json reproc++
  PRIVATE PNG::PNG X11::X11 ZLIB::ZLIB)

add_library(test_kernels STATIC gpu/probes.cu)
target_link_libraries(test_kernels PRIVATE launch)
target_compile_options(test_kernels PRIVATE -Wno-deprecated-gpu-targets)

add_executable(dim3viz_tests
  app/commands_test.cpp app/controls_test.cpp app/scenes_test.cpp app/window_test.cpp
  display/canvas_test.cpp export/png_test.cpp gpu/hardware_test.cpp gpu/paths_test.cpp
  launch/arithmetic_test.cpp launch/findings_test.cpp launch/notation_test.cpp
  raster/picking_test.cpp raster/volume_test.cpp scene/fields_test.cpp scene/scene_json_test.cpp
  views/figures_test.cpp views/navigation_test.cpp volume/formats_test.cpp
  workspace/workspace_test.cpp)
target_link_libraries(dim3viz_tests PRIVATE test_kernels test_support)
add_dependencies(dim3viz_tests dim3viz)
doctest_discover_tests(dim3viz_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)

use_common_headers(test_support dim3viz_tests)
