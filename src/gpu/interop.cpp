#include "gpu/interop.h"

#include <cuda_gl_interop.h>

namespace dim3viz {

SharedTexture::SharedTexture(unsigned texture) {
  check_cuda(cudaGraphicsGLRegisterImage(registration_.out(), texture, GL_TEXTURE_2D,
                                         cudaGraphicsRegisterFlagsSurfaceLoadStore),
             "cudaGraphicsGLRegisterImage");
}

void SharedTexture::paint(Renderer& renderer, const Region& rows, int top) {
  cudaGraphicsResource_t resource = registration_.get();
  check_cuda(cudaGraphicsMapResources(1, &resource, renderer.stream()), "cudaGraphicsMapResources");
  SurfaceObject surface;  // Must outlive the kernels.
  try {
    // The array may differ from one mapping to the next.
    cudaArray_t array = nullptr;
    check_cuda(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0),
               "cudaGraphicsSubResourceGetMappedArray");
    surface = surface_of(array);
    renderer.draw(rows, {.surface = surface.get(), .top = top});
  } catch (...) {
    cudaGraphicsUnmapResources(1, &resource, renderer.stream());
    throw;
  }
  check_cuda(cudaGraphicsUnmapResources(1, &resource, renderer.stream()),
             "cudaGraphicsUnmapResources");
  renderer.finish();
}

}  // namespace dim3viz
