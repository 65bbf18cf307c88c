layer(views cold 15
  HOT layout/solid_labels.cpp mapping/cells.cpp mapping/sheet.cpp mapping/sheet_window.cpp
    mapping/territory.cpp volume/photo_result.cpp
  USES base compile figure launch ptx recording scene sim subject timing trace PRIVATE TBB::tbb)
# GCC takes moving a Primitive for a read of the alternatives that it does not hold.
foreach(target views views_hot)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endforeach()
