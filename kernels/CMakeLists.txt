file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(kernels STATIC ${sources})
target_link_libraries(kernels PUBLIC raster CUDA::cudart_static)
limit_includes(kernels base figure launch raster)
if(DIM3VIZ_ALL_GPUS)
  # Machine code for each generation, and PTX for those still to come.
  set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES all-major)
endif()
# The shared pixel code uses std::array. Division and square roots need not be exact to the last bit.
target_compile_options(kernels PRIVATE
  --expt-relaxed-constexpr --ftz=true --prec-div=false --prec-sqrt=false --threads=0 -Wno-deprecated-gpu-targets)
