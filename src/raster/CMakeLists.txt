layer(raster hot 16 USES base figure launch PRIVATE TBB::tbb)

# The pixel loops are where the time goes on the CPU path, and they call floor() a lot.
set_source_files_properties(painter.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-fno-trapping-math;$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-msse4.1>")
