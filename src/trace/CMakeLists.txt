layer(trace hot 8 USES base launch ptx sim PRIVATE TBB::tbb)
