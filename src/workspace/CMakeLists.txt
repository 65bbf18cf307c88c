layer(workspace cold 16 USES base export gpu guess launch on_gpu raster scene subject views volume)
