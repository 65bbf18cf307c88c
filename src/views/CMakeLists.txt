layer(views PUBLIC figure scene PRIVATE TBB::tbb)
