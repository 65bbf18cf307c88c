layer(workspace cold 16 USES base compile export figure gpu guess kernels launch on_gpu program raster scene subject views volume)
