layer(compile warm 8 USES assets base launch ptx PRIVATE examples)

# The compiler that built the program is its first choice for users' kernels: it is known to work.
set_source_files_properties(nvcc.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "DIM3VIZ_NVCC=\"${CMAKE_CUDA_COMPILER}\";DIM3VIZ_HOST_COMPILER=\"${CMAKE_CUDA_HOST_COMPILER}\"")
