layer(profile cold 16 HOT activity_builder.cpp measured_waits.cpp trace_events.cpp trace_text.cpp
  USES base launch recording PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
