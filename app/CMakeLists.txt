file(GLOB sources CONFIGURE_DEPENDS window/*.cpp)
add_library(window STATIC ${sources})
target_include_directories(window SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR})
target_link_libraries(window PUBLIC layers ${IMGUI_LIBRARY})

# CLI11 takes long to compile, so the files that use it share a batch.
file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp)
add_library(commands OBJECT ${sources})
target_link_libraries(commands PRIVATE window nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dim3viz ${sources})
target_compile_definitions(dim3viz PRIVATE DIM3VIZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(dim3viz PRIVATE commands window CLI11::CLI11)

foreach(library inject runtime)
  if(TARGET ${library})
    add_dependencies(dim3viz ${library})
  endif()
endforeach()

compile_as(cold 16 window)
compile_as(cold 16 commands)
compile_as(cold 16 dim3viz)
