#include "bench/baseline.h"
#include "kernels/device_access.cuh"

namespace dim3viz {
namespace {

__global__ void baseline(const RayCaster caster, const Textures volume,
                         cudaTextureObject_t transfer, Surface target, Region region) {
  const glm::ivec2 pixel = place_in(region);
  if (!region.contains(pixel)) return;
  const Rays& rays = caster.rays;
  const glm::vec3 origin = rays.origin(glm::vec2(pixel));
  const Crossing<float> crossing = rays.cross(origin, caster.data);
  if (!crossing.hits()) return;

  const RaySpan<float> span = span_of(rays, origin, crossing, 0.5F);
  Shade sum(0);
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it counts small whole numbers, which are exact.
  for (float step = 0; step < span.length; ++step) {
    const glm::vec3 position = span.start + rays.direction * step;
    const float value = volume.value(position);
    // A clear sample costs one fetch: no transfer function, and no gradient.
    if (value <= caster.transfer.threshold) continue;
    const float4 material =
        tex1D<float4>(transfer, caster.transfer.place(value) * (Transfer::size - 1) + 0.5F);
    const Lighting<float> lit = caster.lamp.shine(Gatherer<float, Textures>::on_cut(step)
                                                      ? Lamp::cliff(span.face)
                                                      : volume.differences(position, true));
    sum += paint(lit.on({material.x, material.y, material.z}), material.w * (1 - sum.w));
    if (sum.w >= QuickGatherer<float, Textures>::opaque) {
      sum /= sum.w;
      break;
    }
  }
  if (sum.w > 0) target.store(pixel, pack(sum.w < 1 ? over(sum, unpack(target.load(pixel))) : sum));
}

}  // namespace

cudaError_t launch_baseline(const RayCaster& caster, const DeviceResources& volume,
                            cudaTextureObject_t transfer, const Region& region,
                            SurfaceTarget target, cudaStream_t stream) {
  constexpr dim3 block(16, 16);
  baseline<<<grid_over(region, block), block, 0, stream>>>(caster, Textures{volume}, transfer,
                                                           Surface{target}, region);
  return cudaGetLastError();
}

}  // namespace dim3viz
