layer(raster hot 16 APART packets.cpp USES base figure launch PRIVATE TBB::tbb)

# The pixel loops are where the time goes on the CPU path, and they call floor() a lot.
set_source_files_properties(painter.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-fno-trapping-math;-msse4.1")

# The ray marcher is compiled for each width of vector, and the painter picks one as it runs.
set(widths 4 8 16)
set(instruction_sets -msse4.1 -march=x86-64-v3 -march=x86-64-v4)
foreach(lanes instructions IN ZIP_LISTS widths instruction_sets)
  add_library(packets_${lanes} STATIC packets.cpp)
  target_link_libraries(packets_${lanes} PRIVATE options figure)
  target_compile_definitions(packets_${lanes} PRIVATE DIM3VIZ_LANES=${lanes})
  target_compile_options(packets_${lanes} PRIVATE ${instructions} -fno-trapping-math)
  set_target_properties(packets_${lanes} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(raster PRIVATE packets_${lanes})
endforeach()
