# The tests write their own DICOM and TIFF files.
find_package(DCMTK REQUIRED CONFIG)
find_package(TIFF REQUIRED)
target_link_libraries(dim3viz_tests PRIVATE DCMTK::dcmjpeg DCMTK::dcmjpls TIFF::TIFF ZLIB::ZLIB)
