file(GLOB sources CONFIGURE_DEPENDS window/*.cpp)
add_library(window STATIC ${sources})
target_include_directories(window SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR})
target_link_libraries(window PUBLIC layers ${IMGUI_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(dim3viz ${sources})
target_compile_definitions(dim3viz PRIVATE DIM3VIZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(dim3viz PRIVATE window CLI11::CLI11 nlohmann_json::nlohmann_json)

compile_as(warm 12 window)
compile_as(cold 8 dim3viz)
