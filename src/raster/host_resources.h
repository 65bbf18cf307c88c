#pragma once

#include "figure/voxels.h"
#include "raster/tables.h"

namespace dim3viz {

/// What shaders read, on the CPU.
struct HostResources {
  const std::byte* tables = nullptr;
  const std::uint16_t* peaks = nullptr;
  const std::uint16_t* values = nullptr;
  glm::ivec3 size{1};

  HostResources(const Tables& all, const Voxels* voxels) : tables(all.bytes().data()) {
    if (voxels == nullptr) return;
    peaks = voxels->peaks.data();
    values = voxels->values.data();
    size = voxels->size;
  }

  /// Trilinear and clamped at the edges, as `tex3D` is.
  float value(glm::vec3 position) const {
    const glm::vec3 at = clamp(position - 0.5F, glm::vec3(0), glm::vec3(size - 1));
    const glm::ivec3 low(at);
    const glm::vec3 part = at - glm::vec3(low);
    const std::ptrdiff_t row = size.x;
    const std::ptrdiff_t slice = row * size.y;
    const std::ptrdiff_t dx = low.x + 1 < size.x ? 1 : 0;
    const std::ptrdiff_t dy = low.y + 1 < size.y ? row : 0;
    const std::ptrdiff_t dz = low.z + 1 < size.z ? slice : 0;
    const std::uint16_t* corner = values + (low.z * slice + low.y * row + low.x);
    const auto along_x = [&](const std::uint16_t* v) {
      return glm::mix<float, float>(v[0], v[dx], part.x);
    };
    const auto along_y = [&](const std::uint16_t* v) {
      return glm::mix(along_x(v), along_x(v + dy), part.y);
    };
    return glm::mix(along_y(corner), along_y(corner + dz), part.z) * (1.0F / 65535);
  }
};

}  // namespace dim3viz
