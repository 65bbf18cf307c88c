layer(trace PUBLIC sim PRIVATE TBB::tbb)
