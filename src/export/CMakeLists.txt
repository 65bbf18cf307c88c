find_package(GIF REQUIRED)
find_package(pugixml REQUIRED)
find_library(CAIRO_LIBRARY cairo REQUIRED)
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)

layer(export cold 16 HOT palette.cpp USES base compile figure launch profile raster recording scene
  PRIVATE ${CAIRO_LIBRARY} Freetype::Freetype GIF::GIF PNG::PNG pugixml::pugixml)
target_include_directories(export SYSTEM PRIVATE ${CAIRO_INCLUDE_DIR})
