add_executable(dim3viz_bench_timing main.cpp measure.cpp table.cpp)
target_link_libraries(dim3viz_bench_timing PRIVATE compile gpu guess timing CLI11::CLI11)
compile_as(cold 4 dim3viz_bench_timing)
