# One library per folder, which links only what that folder may use.
function(layer name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM arg_SOURCES REPLACE ".+" "${name}/\\0.cpp")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  use_common_headers(${name})
endfunction()

layer(launch
  SOURCES arch code correction coverage findings notation occupancy
  PUBLIC fmt::fmt glm::glm-header-only
  PRIVATE CUDA::toolkit)
layer(volume
  SOURCES generators input nifti open raw volume voxel_type
  PUBLIC launch
  PRIVATE TBB::tbb ZLIB::ZLIB)
layer(scene
  SOURCES fields scene scene_json
  PUBLIC launch volume
  PRIVATE nlohmann_json::nlohmann_json)
layer(figure
  SOURCES font lattice voxels
  PUBLIC launch
  PRIVATE assets Freetype::Freetype TBB::tbb)
layer(views
  SOURCES box_axes captions colours flat_arrangement flat_axes flat_labels framing layout_flat
    layout_solid layout_view legend loaded_volume page solid_labels style subject thread_labels
    views volume_view
  PUBLIC figure scene)
layer(raster
  SOURCES frame lattice_shader mark_shader painter pick solid_shader volume_shader
  PUBLIC figure
  PRIVATE TBB::tbb)
# The runtime is linked statically and libcuda not at all, so the program starts without a driver.
layer(gpu
  SOURCES cuda_painter devices interop owners render_path renderer volume_texture
  PUBLIC kernels raster CUDA::cudart_static)
layer(display
  SOURCES canvas gl_window live_picture presenter texture window_path
  PUBLIC gpu glad::glad glfw
  PRIVATE assets)
target_compile_definitions(display PUBLIC GLFW_INCLUDE_NONE)
layer(export
  SOURCES output_file png_file saved_scene
  PUBLIC raster scene
  PRIVATE PNG::PNG)
layer(workspace
  SOURCES history workspace
  PUBLIC views)

# The pixel loops are where the time goes on the CPU path, and they call floor() a lot.
set_source_files_properties(raster/painter.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-fno-trapping-math;$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-msse4.1>")
