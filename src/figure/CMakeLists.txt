layer(figure PUBLIC launch PRIVATE assets Freetype::Freetype TBB::tbb)
