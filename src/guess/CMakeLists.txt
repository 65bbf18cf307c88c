layer(guess cold 16 HOT rehearsal.cpp rig.cpp touched.cpp
  USES base launch ptx sim trace volume PRIVATE TBB::tbb)
