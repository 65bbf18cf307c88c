layer(recording cold 16 HOT encoding.cpp journal.cpp packing.cpp snapshot_maker.cpp
  USES base launch ptx sim PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
