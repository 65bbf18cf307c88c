#include "raster/painter.h"

#include <tbb/parallel_for.h>

#include "raster/packets.h"

namespace dim3viz {
namespace {

struct HostTarget {
  Pixel* pixels;
  Region rows;
  int lanes;

  Pixel& at(glm::ivec2 p) const {
    return pixels[static_cast<std::ptrdiff_t>(p.y - rows.min.y) * rows.max.x + p.x];
  }
  Pixel load(glm::ivec2 p) const { return at(p); }
  void store(glm::ivec2 p, Pixel value) const { at(p) = value; }
};

template <class S>
void run_singly(const S& shader, const Pass& pass, const Region& region,
                const HostResources& resources, const HostTarget& target) {
  const Region area = patches(region, pass.sampling);
  tbb::parallel_for(area.min.y, area.max.y, [&](int y) {
    for (int x = area.min.x; x < area.max.x; ++x)
      paint_patch(shader, resources, target, region, pass.sampling, {x, y});
  });
}

template <class S>
void run(const S& shader, const Pass& pass, const Region& region, const HostResources& resources,
         const HostTarget& target) {
  run_singly(shader, pass, region, resources, target);
}

template <class S>
  requires std::same_as<S, VolumeShader> || std::same_as<S, QuickVolumeShader>
void run(const S& shader, const Pass& pass, const Region& region, const HostResources& resources,
         const HostTarget& target) {
  if (target.lanes == 1) {
    run_singly(shader, pass, region, resources, target);
    return;
  }
  const auto shade = target.lanes == 16  ? shade_square<16, S>
                     : target.lanes == 8 ? shade_square<8, S>
                                         : shade_square<4, S>;
  const Region area = patches(region, pass.sampling);
  const glm::ivec2 count = (area.size() + square_side - 1) / square_side;
  tbb::parallel_for(0, count.x * count.y, [&](int number) {
    const glm::ivec2 corner =
        area.min + square_side * glm::ivec2(number % count.x, number / count.x);
    const glm::ivec2 size = area.within({corner, corner + square_side}).size();
    SquareOfShades shades;
    shade(shader, resources, pass.sampling.fine, corner, size, shades);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        store_patch(shades[y * square_side + x], target, region, pass.sampling,
                    corner + glm::ivec2(x, y));
      }
    }
  });
}

void run(const StepsShader& shader, const Pass& pass, const Region& region,
         const HostResources& resources, const HostTarget& target) {
  const Region blocks = shader.blocks_over(patches(region, pass.sampling));
  const glm::ivec2 block = shader.block();
  tbb::parallel_for(0, blocks.size().x * blocks.size().y, [&](int number) {
    const glm::ivec2 index(number % blocks.size().x, number / blocks.size().x);
    const auto patch_of = [&](int id) {
      return shader.corner + (blocks.min + index) * block + glm::ivec2(id % block.x, id / block.x);
    };
    constexpr int lanes = warp_size;
    for (int first = 0; first < block.x * block.y; first += lanes) {
      const int end = std::min(first + lanes, block.x * block.y);
      int most = 0;
      for (int id = first; id < end; ++id)
        most = std::max(most, shader.steps(patch_of(id), resources));
      for (int id = first; id < end; ++id)
        store_patch(shader.heat(most), target, region, pass.sampling, patch_of(id));
    }
  });
}

void paint_mark(const Mark& mark, const Region& pixels, const std::byte* tables,
                const HostTarget& target) {
  const Shade colour = unpack(mark.colour);
  for (int y = pixels.min.y; y < pixels.max.y; ++y) {
    for (int x = pixels.min.x; x < pixels.max.x; ++x) {
      const float covered = mark.covers({x, y}, tables);
      if (covered == 0) continue;
      const bool hides = covered == 1 && mark.colour >> 24U == 255;
      target.store({x, y},
                   hides ? mark.colour : pack(over(colour * covered, unpack(target.load({x, y})))));
    }
  }
}

// Marks touch few of the pixels. A GPU has a thread to spare for each of the others; a CPU has not.
void run(const MarkShader& shader, const Pass& /*pass*/, const Region& region,
         const HostResources& resources, const HostTarget& target) {
  constexpr int tile = MarkShader::tile;
  const int top = region.min.y - (region.min.y - shader.region.min.y) % tile;
  tbb::parallel_for(top, region.max.y, tile, [&](int y) {
    for (int x = shader.region.min.x; x < region.max.x; x += tile) {
      const Region pixels = region.within({{x, y}, {x + tile, y + tile}});
      shader.for_marks_near({x, y}, resources.tables, [&](const Mark& mark) {
        paint_mark(mark, mark.region.within(pixels), resources.tables, target);
      });
    }
  });
}

}  // namespace

int widest_packet() {
  if (__builtin_cpu_supports("x86-64-v4")) return 16;
  return __builtin_cpu_supports("x86-64-v3") ? 8 : 4;
}

std::span<const Pixel> CpuPainter::paint(const Region& rows) {
  pixels_.assign(static_cast<std::size_t>(rows.size().x) * rows.size().y, frame_->background);
  const HostTarget target{pixels_.data(), rows, lanes_};
  for (const Pass& pass : frame_->passes) {
    const Region region = pass.region.within(rows);
    if (region.empty()) continue;
    const HostResources resources(frame_->tables, pass.voxels.get(), pass.sight);
    std::visit([&](const auto& shader) { run(shader, pass, region, resources, target); },
               pass.shader);
  }
  return pixels_;
}

}  // namespace dim3viz
