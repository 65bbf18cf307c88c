find_package(libjpeg-turbo REQUIRED)
target_link_libraries(dim3viz_tests PRIVATE libjpeg-turbo::turbojpeg)
