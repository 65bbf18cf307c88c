layer(launch hot 10 USES base PUBLIC glm::glm-header-only PRIVATE CUDA::toolkit TBB::tbb)
