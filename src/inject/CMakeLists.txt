# The driver loads this library into programs that are captured. It is never linked into dim3viz.
find_path(cupti_headers cupti_activity.h NO_CACHE
  HINTS $ENV{CUPTI_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS}
    ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
if(NOT cupti_headers)
  message(WARNING "CUPTI's headers were not found, so `dim3viz capture` will not work. Set the "
    "environment variable CUPTI_ROOT to the folder that holds their `include`.")
  return()
endif()

# It takes neither our sanitizers nor any shared library, since the program may have other versions.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(inject MODULE ${sources})
target_include_directories(inject PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(inject SYSTEM PRIVATE ${cupti_headers})
target_compile_options(inject PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
find_package(Threads REQUIRED)
target_link_libraries(inject PRIVATE CUDA::toolkit Threads::Threads ${CMAKE_DL_LIBS})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(inject PRIVATE -static-libstdc++ LINKER:--version-script=${exports}
  LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(inject PROPERTIES OUTPUT_NAME dim3viz_capture LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} SKIP_BUILD_RPATH ON UNITY_BUILD ON)
limit_includes(inject capture)
install(TARGETS inject LIBRARY DESTINATION lib/dim3viz)

# For a program that has no CUPTI of its own, on a computer that has no toolkit.
if(DEFINED ENV{CUPTI_ROOT})
  file(GLOB library $ENV{CUPTI_ROOT}/lib/libcupti.so.1[23])
endif()
if(library)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} library)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/cupti)
  file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/cupti/${name} SYMBOLIC)
  install(FILES ${library} DESTINATION lib/dim3viz/cupti RENAME ${name})
endif()
