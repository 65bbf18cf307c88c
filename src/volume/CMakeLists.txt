find_package(DCMTK REQUIRED CONFIG)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)

layer(volume cold 16 HOT array.cpp filters.cpp generators.cpp input.cpp volume.cpp voxel_type.cpp
  USES base launch
  PRIVATE DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls nlohmann_json::nlohmann_json pugixml::pugixml
    TBB::tbb TIFF::TIFF ZLIB::ZLIB)
