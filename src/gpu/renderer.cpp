#include "gpu/renderer.h"

namespace dim3viz {

Renderer::Renderer(const Device& device) {
  use_device(device);
  check_cuda(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), "cudaStreamCreate");
}

void Renderer::load(const Frame& frame) {
  frame_ = &frame;
  const auto bytes = frame.tables.bytes();
  if (bytes.size() > capacity_) {
    tables_ = allocate(2 * bytes.size());
    capacity_ = 2 * bytes.size();
  }
  check_cuda(
      cudaMemcpyAsync(tables_.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream()),
      "cudaMemcpyAsync");
}

void Renderer::draw(const Region& rows, SurfaceTarget target) {
  check_cuda(launch_fill(frame_->background, rows, target, stream()), "launching a kernel");
  for (const Pass& pass : frame_->passes) {
    const Region region = pass.region.within(rows);
    if (region.empty()) continue;
    DeviceResources resources{.tables = static_cast<const std::byte*>(tables_.get())};
    if (pass.voxels) {
      if (!volume_ || volume_->source() != pass.voxels.get()) {
        finish();  // Earlier passes may still be reading the old one.
        volume_.emplace(pass.voxels, stream());
      }
      resources.peaks = volume_->peaks();
      resources.voxels = volume_->texture();
    }
    check_cuda(launch_pass(pass, region, resources, target, stream()), "launching a kernel");
  }
}

void Renderer::finish() { check_cuda(cudaStreamSynchronize(stream()), "drawing"); }

}  // namespace dim3viz
