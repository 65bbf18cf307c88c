# A program, a driver and a CUPTI in one, with which `capture` can be tested where there is no GPU.
set(fake ${CMAKE_CURRENT_LIST_DIR}/fake_cuda.cpp)
get_target_property(sources dim3viz_tests SOURCES)
list(REMOVE_ITEM sources ${fake})
set_property(TARGET dim3viz_tests PROPERTY SOURCES ${sources})
if(NOT TARGET inject)
  return()
endif()

add_library(fake_driver SHARED ${fake})
get_target_property(cupti_headers inject INCLUDE_DIRECTORIES)
target_include_directories(fake_driver SYSTEM PRIVATE ${cupti_headers})
target_link_libraries(fake_driver PRIVATE CUDA::toolkit ${CMAKE_DL_LIBS})
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-cuda)

# Its `main` is in the library.
file(CONFIGURE OUTPUT fake_program.cpp CONTENT "")
add_executable(fake_program ${CMAKE_CURRENT_BINARY_DIR}/fake_program.cpp)
target_link_libraries(fake_program PRIVATE fake_driver)
set_target_properties(fake_program PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-cuda)
add_dependencies(dim3viz_tests fake_program)
