layer(volume PUBLIC launch PRIVATE TBB::tbb ZLIB::ZLIB)
