layer(sim hot 10 USES base launch ptx PRIVATE TBB::tbb)

# Each instruction rounds once, in the direction that it names.
set_source_files_properties(conversions.cpp float_handlers.cpp float_instructions.cpp floats.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")
