#include "gpu/cuda_painter.h"

namespace dim3viz {

void CudaPainter::reserve(glm::ivec2 size) {
  if (all(lessThanEqual(size, capacity_))) return;
  // Pinning memory is slow, so leave room for a window that is being dragged larger.
  const glm::ivec2 wanted = (max(size, capacity_) + 127) / 128 * 128;
  const glm::vec<2, std::size_t> extent(wanted);
  capacity_ = {0, 0};
  surface_ = {};
  array_ = {};
  pixels_ = {};
  const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  check_cuda(cudaMallocArray(array_.out(), &format, extent.x, extent.y, cudaArraySurfaceLoadStore),
             "cudaMallocArray");
  surface_ = surface_of(array_.get());
  check_cuda(cudaMallocHost(pixels_.out(), extent.x * extent.y * sizeof(Pixel)), "cudaMallocHost");
  capacity_ = wanted;
}

std::span<const Pixel> CudaPainter::paint(const Region& rows) {
  reserve(rows.size());
  renderer_.draw(rows, {.surface = surface_.get(), .top = rows.min.y});
  const glm::vec<2, std::size_t> size(rows.size());
  const std::size_t row_bytes = size.x * sizeof(Pixel);
  check_cuda(cudaMemcpy2DFromArrayAsync(pixels_.get(), row_bytes, array_.get(), 0, 0, row_bytes,
                                        size.y, cudaMemcpyDeviceToHost, renderer_.stream()),
             "cudaMemcpy2DFromArrayAsync");
  renderer_.finish();
  return {static_cast<const Pixel*>(pixels_.get()), size.x * size.y};
}

}  // namespace dim3viz
