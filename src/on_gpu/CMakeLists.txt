layer(on_gpu cold 16 USES base compile gpu guess launch ptx sim trace PRIVATE nlohmann_json::nlohmann_json reproc++)
