find_package(DCMTK REQUIRED CONFIG)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)

layer(volume hot 10 USES base launch
  PRIVATE DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls pugixml::pugixml TBB::tbb TIFF::TIFF ZLIB::ZLIB)
