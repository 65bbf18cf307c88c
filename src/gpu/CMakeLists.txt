# The runtime is linked statically and libcuda not at all, so the program starts without a driver.
layer(gpu PUBLIC kernels raster CUDA::cudart_static)
