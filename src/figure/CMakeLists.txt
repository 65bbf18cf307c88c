layer(figure hot 16 USES assets base launch PRIVATE Freetype::Freetype TBB::tbb)
