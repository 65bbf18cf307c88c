find_package(libjpeg-turbo REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)

layer(subject cold 16
  HOT buffer_volume.cpp histogram.cpp kernel_result.cpp loaded_volume.cpp photo.cpp record.cpp
    result_volume.cpp sample_photo.cpp texture_format.cpp writers.cpp
  USES assets base compile figure guess launch profile ptx recording scene sim timing trace volume
  PRIVATE example_programs nlohmann_json::nlohmann_json ${EXIF_LIBRARY} libjpeg-turbo::turbojpeg PNG::PNG TBB::tbb)
