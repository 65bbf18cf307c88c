layer(workspace cold 16 USES base compile export figure gpu guess launch on_gpu program raster scene subject views volume)
