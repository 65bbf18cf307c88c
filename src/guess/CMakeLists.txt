layer(guess cold 16 HOT dataset.cpp iteration.cpp rehearsal.cpp rig.cpp soundings.cpp touched.cpp
  USES base launch ptx sim trace volume PRIVATE TBB::tbb)
