#include "bench/ray_timer.h"

#include "bench/baseline.h"

namespace dim3viz {

RayTimer::RayTimer(const Device& device, glm::ivec2 size) : renderer_(device), size_(size) {
  const cudaChannelFormatDesc bytes{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  check_cuda(cudaMallocArray(picture_.out(), &bytes, size.x, size.y, cudaArraySurfaceLoadStore),
             "cudaMallocArray");
  surface_ = surface_of(picture_.get());

  const cudaChannelFormatDesc floats{32, 32, 32, 32, cudaChannelFormatKindFloat};
  check_cuda(cudaMallocArray(table_.out(), &floats, Transfer::size), "cudaMallocArray");
  const cudaResourceDesc resource = describe_array(table_.get());
  cudaTextureDesc reading{};
  reading.addressMode[0] = cudaAddressModeClamp;
  reading.filterMode = cudaFilterModeLinear;
  check_cuda(cudaCreateTextureObject(transfer_.out(), &resource, &reading, nullptr),
             "cudaCreateTextureObject");
  check_cuda(cudaEventCreate(start_.out()), "cudaEventCreate");
  check_cuda(cudaEventCreate(stop_.out()), "cudaEventCreate");
}

double RayTimer::ours(const Frame& frame) {
  renderer_.load(frame);
  renderer_.draw(frame.whole(), {.surface = surface_.get()});
  renderer_.finish();
  return renderer_.volume_milliseconds();
}

double RayTimer::baseline(const Frame& frame) {
  const Pass& pass = frame.passes.at(0);
  const auto& caster = std::get<QuickVolumeShader>(pass.shader);
  constexpr std::size_t table_bytes = Transfer::size * sizeof(glm::vec4);
  check_cuda(cudaMemcpy2DToArray(table_.get(), 0, 0,
                                 caster.transfer.materials.in(frame.tables.bytes().data()),
                                 table_bytes, table_bytes, 1, cudaMemcpyHostToDevice),
             "cudaMemcpy2DToArray");
  check_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  renderer_.load(frame);
  const DeviceResources volume = renderer_.resources(pass);
  const SurfaceTarget target{.surface = surface_.get()};
  cudaStream_t stream = renderer_.stream();
  check_cuda(launch_fill(frame.background, frame.whole(), target, stream), "launching a kernel");
  check_cuda(cudaEventRecord(start_.get(), stream), "cudaEventRecord");
  check_cuda(launch_baseline(caster, volume, transfer_.get(), pass.region, target, stream),
             "launching the baseline");
  check_cuda(cudaEventRecord(stop_.get(), stream), "cudaEventRecord");
  renderer_.finish();
  float elapsed = 0;
  check_cuda(cudaEventElapsedTime(&elapsed, start_.get(), stop_.get()), "cudaEventElapsedTime");
  return elapsed;
}

std::vector<Pixel> RayTimer::pixels() const {
  std::vector<Pixel> pixels(static_cast<std::size_t>(size_.x) * size_.y);
  const std::size_t row = size_.x * sizeof(Pixel);
  check_cuda(cudaMemcpy2DFromArray(pixels.data(), row, picture_.get(), 0, 0, row, size_.y,
                                   cudaMemcpyDeviceToHost),
             "cudaMemcpy2DFromArray");
  return pixels;
}

}  // namespace dim3viz
