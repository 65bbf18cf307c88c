add_executable(dim3viz_bench frames.cpp main.cpp window.cpp)
target_link_libraries(dim3viz_bench PRIVATE window CLI11::CLI11)
use_common_headers(dim3viz_bench)
