find_package(GIF REQUIRED)
find_package(pugixml REQUIRED)
target_link_libraries(dim3viz_tests PRIVATE GIF::GIF pugixml::pugixml)
