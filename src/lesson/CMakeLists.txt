layer(lesson cold 16 USES assets base export launch raster scene subject views web workspace
  PRIVATE nlohmann_json::nlohmann_json)
