layer(views warm 12 USES base figure launch ptx scene sim subject trace PRIVATE TBB::tbb)
# GCC takes moving a Primitive for a read of the alternatives that it does not hold.
target_compile_options(views PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
