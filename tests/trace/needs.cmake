target_link_libraries(dim3viz_tests PRIVATE TBB::tbb ZLIB::ZLIB)
