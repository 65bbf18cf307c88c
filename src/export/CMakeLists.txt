layer(export PUBLIC raster scene PRIVATE PNG::PNG)
