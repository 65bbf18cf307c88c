layer(launch PUBLIC fmt::fmt glm::glm-header-only PRIVATE CUDA::toolkit TBB::tbb)
