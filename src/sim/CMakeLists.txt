layer(sim hot 8 HOT conversions.cpp float_handlers.cpp floats.cpp
  USES base launch ptx PRIVATE TBB::tbb)

# In those three files each instruction rounds once, in the direction that it names.
target_compile_options(sim_hot PRIVATE -frounding-math -ffp-contract=off)
set_target_properties(sim_hot PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# No one reads the flags of floating-point exceptions, and heeding them keeps loops from vectorising.
target_compile_options(sim PRIVATE -fno-trapping-math)
