layer(display cold 16 USES assets base gpu raster PUBLIC glad::glad glfw
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(display PUBLIC GLFW_INCLUDE_NONE)
