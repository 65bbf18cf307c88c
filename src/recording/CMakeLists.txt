layer(recording cold 16 USES base launch ptx sim PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
