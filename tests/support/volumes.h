#pragma once

#include <bit>

#include "volume/volume.h"

namespace dim3viz::test {

/// A volume that stores `value(voxel)`.
template <class Value>
Volume volume_of(Dim3 size, VoxelType type, const Value& value) {
  Volume volume = plan_volume(size, type);
  volume.bytes.resize(volume.voxel_count() * size_of(type));
  with_type(type, [&](auto stored) {
    for (unsigned i = 0; i < volume.voxel_count(); ++i) {
      const auto number =
          static_cast<double>(value(Dim3(i % size.x, i / size.x % size.y, i / size.x / size.y)));
      if constexpr (std::is_arithmetic_v<decltype(stored)>) {
        stored = static_cast<decltype(stored)>(number);
      } else {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number) * 0x1p-112F);
        stored = std::bit_cast<decltype(stored)>(
            static_cast<std::uint16_t>((bits >> 16U & 0x8000U) | (bits >> 13U & 0x7fffU)));
      }
      std::memcpy(&volume.bytes[i * sizeof stored], &stored, sizeof stored);
    }
  });
  return volume;
}

/// From 100 in the middle to -100 at the edges.
inline Volume ball(Dim3 size, VoxelType type) {
  return volume_of(size, type, [&](Dim3 voxel) {
    return std::max(100 - 400 * length((glm::dvec3(voxel) + 0.5) / glm::dvec3(size) - 0.5), -100.0);
  });
}

}  // namespace dim3viz::test
