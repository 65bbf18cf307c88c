# The runtime is linked statically and libcuda not at all, so the program starts without a driver.
layer(gpu cold 16 USES base kernels launch raster PUBLIC CUDA::cudart_static)
