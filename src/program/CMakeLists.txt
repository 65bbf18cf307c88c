layer(program cold 16 USES base capture compile launch ptx recording timing
  PRIVATE nlohmann_json::nlohmann_json)

# What one version has compiled and cached is not used by the next.
target_compile_definitions(program PRIVATE DIM3VIZ_VERSION="${PROJECT_VERSION}")
