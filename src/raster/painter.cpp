#include "raster/painter.h"

#include <tbb/parallel_for.h>

#include "raster/host_resources.h"

namespace dim3viz {
namespace {

struct HostTarget {
  Pixel* pixels;
  Region rows;

  Pixel& at(glm::ivec2 p) const {
    return pixels[static_cast<std::ptrdiff_t>(p.y - rows.min.y) * rows.max.x + p.x];
  }
  Pixel load(glm::ivec2 p) const { return at(p); }
  void store(glm::ivec2 p, Pixel value) const { at(p) = value; }
};

}  // namespace

std::span<const Pixel> CpuPainter::paint(const Region& rows) {
  pixels_.assign(static_cast<std::size_t>(rows.size().x) * rows.size().y, frame_->background);
  const HostTarget target{pixels_.data(), rows};
  for (const Pass& pass : frame_->passes) {
    const Region region = pass.region.within(rows);
    if (region.empty()) continue;
    const Region area = patches(region, pass.sampling);
    const HostResources resources(frame_->tables, pass.voxels.get());
    std::visit(
        [&](const auto& shader) {
          tbb::parallel_for(area.min.y, area.max.y, [&](int y) {
            for (int x = area.min.x; x < area.max.x; ++x) {
              paint_patch(shader, resources, target, region, pass.sampling, {x, y});
            }
          });
        },
        pass.shader);
  }
  return pixels_;
}

}  // namespace dim3viz
