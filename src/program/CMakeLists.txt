layer(program cold 16 USES base compile launch ptx recording PRIVATE nlohmann_json::nlohmann_json reproc++)
