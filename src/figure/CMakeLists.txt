find_package(Fontconfig REQUIRED)

layer(figure hot 16 USES assets base launch
  PRIVATE Fontconfig::Fontconfig Freetype::Freetype TBB::tbb)
