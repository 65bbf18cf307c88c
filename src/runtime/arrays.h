#pragma once

// CUDA arrays. Each is an allocation whose rows have no padding.

#include "runtime/work.h"
#include "sim/image.h"

namespace dim3viz::runtime {

/// What a `cudaArray_t` or a `cudaMipmappedArray_t` stands for.
struct Array {
  sim::Image texels;  ///< Their place, size and type.
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  ///< As the call gave it, with 0 for an axis that it lacks.
  unsigned flags = 0;
};

// These throw Failure.

const Array& array_of(Context& context, cudaArray_const_t handle);
const Array& array_of(Context& context, cudaMipmappedArray_const_t handle);

/// An image with that type and number of channels.
sim::Image image_of(const cudaChannelFormatDesc& format);

/// Checks the copy as `cudaMemcpy3D` does.
CopyWork copy_of(Context& context, const cudaMemcpy3DParms& parameters);

}  // namespace dim3viz::runtime
