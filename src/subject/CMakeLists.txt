find_package(libjpeg-turbo REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)

layer(subject warm 8 USES base compile figure guess launch scene trace volume
  PRIVATE nlohmann_json::nlohmann_json ${EXIF_LIBRARY} libjpeg-turbo::turbojpeg PNG::PNG TBB::tbb)
