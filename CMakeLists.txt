cmake_minimum_required(VERSION 3.25)

project(dim3viz VERSION 0.1.0 LANGUAGES CXX)
include(kernels/cuda.cmake)

option(BUILD_TESTING "Build the tests and the benchmark" ON)
option(DIM3VIZ_ALL_GPUS "Compile the kernels for every GPU that the toolkit supports" OFF)
option(DIM3VIZ_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(CUDAToolkit 12.8 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Freetype REQUIRED)
find_package(glad REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(reproc++ REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
# ImGui's own package file asks for SDL2 and Vulkan, which we do not use.
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_path(IMGUI_INCLUDE_DIR imgui_impl_glfw.h PATH_SUFFIXES imgui REQUIRED)

add_library(options INTERFACE)
target_include_directories(options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
# Designated initialisers leave out the fields whose defaults suit.
target_compile_options(options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-math-errno>)
# The layers are also linked into the runtime, which is a shared library.
target_compile_options(options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-fPIC -fno-semantic-interposition>)
if(DIM3VIZ_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-UNDEBUG>")
  target_compile_definitions(options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(options INTERFACE ${sanitizers})
endif()

include(src/build_speed.cmake)
include(src/layers.cmake)

# How nvcc reads a user's kernels, and the built-in examples likewise.
set(kernel_language_flags "--expt-relaxed-constexpr --extended-lambda")

# Users' programs cannot load a runtime that has sanitizers, and it answers the calls of CUDA 13.
if(NOT DIM3VIZ_SANITIZE AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
  set(has_runtime ON)
endif()

add_subdirectory(assets)
add_subdirectory(src)
add_subdirectory(kernels)
add_subdirectory(app)
include(packaging/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
