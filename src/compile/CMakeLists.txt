layer(compile cold 16 USES assets base launch ptx PRIVATE examples)

# The compiler that built the program is its first choice for users' kernels: it is known to work.
target_compile_definitions(compile PRIVATE
  DIM3VIZ_NVCC="${CMAKE_CUDA_COMPILER}" DIM3VIZ_HOST_COMPILER="${CMAKE_CUDA_HOST_COMPILER}"
  DIM3VIZ_LANGUAGE_FLAGS="${kernel_language_flags}")
