layer(scene cold 16 USES base compile launch volume PRIVATE nlohmann_json::nlohmann_json)
