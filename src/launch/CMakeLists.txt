layer(launch cold 16 HOT access.cpp census.cpp coverage.cpp index_machine.cpp mapping.cpp
  USES base PUBLIC glm::glm-header-only PRIVATE CUDA::toolkit TBB::tbb)
