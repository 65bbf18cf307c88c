layer(trace hot 8 USES base launch ptx sim volume PRIVATE TBB::tbb)
