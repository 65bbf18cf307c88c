#pragma once

#include <optional>

#include "figure/voxels.h"
#include "raster/tables.h"
#include "raster/volume/rays.h"

namespace dim3viz {

/// What shaders read, on the CPU.
class HostResources {
 public:
  const std::byte* tables = nullptr;
  ClearanceMap clearance;

  /// `sight` is that of the shader, if it marches rays.
  HostResources(const Tables& all, const Voxels* voxels, const std::optional<Sight>& sight)
      : tables(all.bytes().data()) {
    if (voxels == nullptr) return;
    texels_ = voxels->bytes.data();
    type_ = voxels->type;
    size_ = voxels->size;
    inner_ = max(size_ - 3, 0);
    row_ = size_.x;
    slice_ = row_ * size_.y;
    scale_ = voxels->scale;
    offset_ = voxels->offset;
    if (!sight) return;
    kept_ = voxels->bricks.clearance(*sight);
    clearance = {kept_->grid, sight->backward, kept_->cubes.data()};
  }

  /// Trilinear and clamped at the edges, as `tex3D` is.
  [[gnu::flatten]] float value(glm::vec3 position) const {
    const Cell cell = cell_at(position);
    const float texel = with_texel(type_, [&](auto zero) {
      using T = decltype(zero);
      if (!cell.inner) return at_edge<T>(position);
      const Row row = mix(across_y<T>(cell, 0, 0), across_y<T>(cell, 0, 1), cell.part.z);
      return glm::mix(row[1], row[2], cell.part.x);
    });
    return texel * scale_ + offset_;
  }

  /// The six samples share their weights, so twelve short rows give all of them.
  [[gnu::flatten, gnu::noinline]] glm::vec3 differences(glm::vec3 position) const {
    const Cell cell = cell_at(position);
    if (!cell.inner) return differences_at_edge(position);
    return scale_ * with_texel(type_, [&](auto zero) {
             using T = decltype(zero);
             const glm::vec3 part = cell.part;
             const Row near = across_y<T>(cell, 0, 0), far = across_y<T>(cell, 0, 1);
             const Row x = mix(near, far, part.z);
             const Row y = mix(across_y<T>(cell, 1, 0) - across_y<T>(cell, -1, 0),
                               across_y<T>(cell, 1, 1) - across_y<T>(cell, -1, 1), part.z);
             const Row z =
                 mix(far - across_y<T>(cell, 0, -1), across_y<T>(cell, 0, 2) - near, part.z);
             return glm::mix(glm::vec3(x[2] - x[0], y[1], z[1]), glm::vec3(x[3] - x[1], y[2], z[2]),
                             part.x);
           });
  }

 private:
  /// Four texels along x, from the one before a cell.
  using Row = float __attribute__((vector_size(16)));
  using Whole = int __attribute__((vector_size(16)));

  /// The eight voxels around a position.
  struct Cell {
    std::ptrdiff_t first = 0;
    glm::vec3 part{0};
    bool inner = false;  ///< It has neighbours on every side.
  };

  static Row mix(Row a, Row b, float part) { return a + (b - a) * part; }

  Cell cell_at(glm::vec3 position) const {
    const glm::vec3 at = position - 0.5F, floored = floor(at);
    const glm::ivec3 low(floored);
    const Dim3 from_second(low - 1);
    return {low.z * slice_ + low.y * row_ + low.x, at - floored,
            from_second.x < inner_.x && from_second.y < inner_.y && from_second.z < inner_.z};
  }

  template <class T>
  Row row_at(std::ptrdiff_t index) const {
    const std::byte* first = texels_ + (index - 1) * std::ptrdiff_t{sizeof(T)};
    if constexpr (std::is_same_v<T, float>) {
      return texel_at<Row>(first, 0);
    } else if constexpr (std::is_same_v<T, HalfTexel>) {
      const Whole bits = widened<std::uint16_t>(first);
      return std::bit_cast<Row>((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 0x1p112F;
    } else {
      return __builtin_convertvector(widened<T>(first), Row);
    }
  }

  /// A shuffle with zeros, since the compiler would convert a short vector a texel at a time.
  template <class T>
  static Whole widened(const std::byte* first) {
    using Bytes = char __attribute__((vector_size(16)));
    using Halves = short __attribute__((vector_size(16)));
    using Longs = std::int64_t __attribute__((vector_size(16)));
    if constexpr (sizeof(T) == 1) {
      const auto bytes = std::bit_cast<Bytes>(Whole{texel_at<int>(first, 0)});
      return std::bit_cast<Whole>(__builtin_shufflevector(bytes, Bytes{}, 0, 17, 18, 19, 1, 21, 22,
                                                          23, 2, 25, 26, 27, 3, 29, 30, 31));
    } else {
      const auto halves = std::bit_cast<Halves>(Longs{texel_at<std::int64_t>(first, 0)});
      return std::bit_cast<Whole>(
          __builtin_shufflevector(halves, Halves{}, 0, 8, 1, 9, 2, 10, 3, 11));
    }
  }

  template <class T>
  Row across_y(const Cell& cell, int y, int z) const {
    const std::ptrdiff_t index = cell.first + y * row_ + z * slice_;
    return mix(row_at<T>(index), row_at<T>(index + row_), cell.part.y);
  }

  [[gnu::noinline]] glm::vec3 differences_at_edge(glm::vec3 p) const {
    const auto along = [&](glm::vec3 axis) { return value(p + axis) - value(p - axis); };
    return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
  }

  template <class T>
  [[gnu::noinline]] float at_edge(glm::vec3 position) const {
    const glm::vec3 at = clamp(position - 0.5F, glm::vec3(0), glm::vec3(size_ - 1));
    const glm::ivec3 low(at), high = min(low + 1, size_ - 1);
    const glm::vec3 part = at - glm::vec3(low);
    const auto along_x = [&](int y, int z) {
      const auto texel = [&](int x) {
        return static_cast<float>(texel_at<T>(texels_, z * slice_ + y * row_ + x));
      };
      return glm::mix(texel(low.x), texel(high.x), part.x);
    };
    const auto along_y = [&](int z) {
      return glm::mix(along_x(low.y, z), along_x(high.y, z), part.y);
    };
    return glm::mix(along_y(low.z), along_y(high.z), part.z);
  }

  const std::byte* texels_ = nullptr;
  Texel type_ = Texel::unorm8;
  glm::ivec3 size_{1};
  Dim3 inner_{0};
  std::ptrdiff_t row_ = 1, slice_ = 1;
  float scale_ = 1, offset_ = 0;
  std::shared_ptr<const Clearance> kept_;
};

}  // namespace dim3viz
