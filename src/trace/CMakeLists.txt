layer(trace hot 10 USES base launch ptx sim PRIVATE TBB::tbb)
