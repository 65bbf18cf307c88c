#include "figure/voxels.h"

#include <tbb/parallel_for.h>

namespace dim3viz {
namespace {

float mean_fraction(const Texels& texels, Dim3 low, Dim3 high) {
  float sum = 0;
  for (unsigned z = low.z; z < high.z; ++z) {
    for (unsigned y = low.y; y < high.y; ++y) {
      for (unsigned x = low.x; x < high.x; ++x)
        sum += texels.at(linear<std::size_t>({x, y, z}, texels.size));
    }
  }
  return sum / static_cast<float>(product(high - low)) * texels.scale + texels.offset;
}

}  // namespace

Texels downsampled(const Texels& texels, unsigned factor) {
  const Dim3 size = (texels.size + factor - 1U) / factor;
  Texels small{.size = size, .type = Texel::unorm16, .scale = 1.0F / 65535};
  small.bytes.resize(static_cast<std::size_t>(product(size)) * sizeof(std::uint16_t));
  tbb::parallel_for(0U, size.z, [&](unsigned z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x) {
        const Dim3 low = Dim3(x, y, z) * factor;
        const float mean = mean_fraction(texels, low, min(low + factor, texels.size));
        const auto texel = static_cast<std::uint16_t>(glm::clamp(mean * 65536, 0.0F, 65535.0F));
        std::memcpy(&small.bytes[linear<std::size_t>({x, y, z}, size) * sizeof texel], &texel,
                    sizeof texel);
      }
    }
  });
  return small;
}

}  // namespace dim3viz
