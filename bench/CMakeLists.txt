# The baseline is compiled just as our own kernels are.
add_library(baseline STATIC baseline.cu)
target_link_libraries(baseline PUBLIC kernels)
target_compile_options(baseline PRIVATE $<TARGET_PROPERTY:kernels,COMPILE_OPTIONS>)

add_executable(dim3viz_bench cpu_rays.cpp frames.cpp live.cpp load.cpp main.cpp ray_timer.cpp rays.cpp
  timeline.cpp traces.cpp window.cpp)
target_link_libraries(dim3viz_bench PRIVATE baseline window CLI11::CLI11 ZLIB::ZLIB
  nlohmann_json::nlohmann_json)
target_compile_definitions(dim3viz_bench PRIVATE
  DIM3VIZ_VTK_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/vtk_rays.py")
compile_as(cold 16 dim3viz_bench)

add_subdirectory(timing)
add_subdirectory(tracer)
