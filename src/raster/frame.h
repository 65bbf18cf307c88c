#pragma once

#include <optional>

#include "raster/lattice_shader.h"
#include "raster/mark_shader.h"
#include "raster/mosaic_shader.h"
#include "raster/pass.h"
#include "raster/solid_shader.h"
#include "raster/volume_shader.h"

namespace dim3viz {

using Shader = std::variant<MarkShader, MosaicShader, LatticeShader, SolidShader, VolumeShader,
                            QuickVolumeShader, SliceShader, StepsShader>;

struct Pass {
  Shader shader;
  Region region;
  Sampling sampling;
  std::shared_ptr<const Voxels> voxels;  ///< For a volume.
  std::optional<Sight> sight;            ///< If it marches rays through them.
  std::shared_ptr<const Census> census;  ///< If typed indices take them.
};

/// A figure made ready for one size in pixels: all that the CPU or the GPU needs to paint any row.
struct Frame {
  glm::ivec2 size{0};
  Pixel background = 0;
  std::vector<Pass> passes;  ///< Back to front.
  Tables tables;

  Region rows(int first, int end) const { return {{0, first}, {size.x, end}}; }
  Region whole() const { return rows(0, size.y); }
};

/// `sampling` applies to lattices and volumes. Text and lines are sharp at any setting.
Frame prepare_frame(const Figure& figure, glm::ivec2 size, Sampling sampling = best_sampling,
                    bool transparent = false);

}  // namespace dim3viz
