#pragma once

#include <memory>
#include <vector>

#include "figure/bricks.h"
#include "figure/texel.h"

namespace dim3viz {

/// A volume's texels, x fastest. Each stands for a fraction of the volume's range, from 0 to 1.
struct Texels {
  Dim3 size{1};
  Texel type = Texel::unorm8;
  float scale = 1;  ///< fraction = texel * scale + offset. It is above 0.
  float offset = 0;
  std::vector<std::byte> bytes;

  float at(std::size_t index) const {
    return with_texel(type, [&](auto zero) {
      return static_cast<float>(texel_at<decltype(zero)>(bytes.data(), index));
    });
  }
};

/// A volume as the ray marcher wants it: its texels, and a summary to skip by.
struct Voxels : Texels {
  Bricks bricks;

  explicit Voxels(Texels texels) : Texels(std::move(texels)), bricks(*this) {}
};

/// The mean of each cube of `factor` texels a side, as 16 bits.
Texels downsampled(const Texels& texels, unsigned factor);

}  // namespace dim3viz
