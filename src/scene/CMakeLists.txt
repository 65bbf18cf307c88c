layer(scene PUBLIC launch volume PRIVATE nlohmann_json::nlohmann_json)
