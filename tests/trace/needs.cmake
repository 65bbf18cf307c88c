target_link_libraries(dim3viz_tests PRIVATE TBB::tbb ZLIB::ZLIB)
target_compile_definitions(dim3viz_tests PRIVATE DIM3VIZ_LANGUAGE_FLAGS="${kernel_language_flags}")
