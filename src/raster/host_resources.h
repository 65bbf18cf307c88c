#pragma once

#include <optional>

#include "figure/voxels.h"
#include "raster/tables.h"
#include "raster/texel_pairs.h"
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
    row_ = size_.x;
    slice_ = row_ * size_.y;
    scale_ = voxels->scale;
    offset_ = voxels->offset;
    if (!sight) return;
    kept_ = voxels->bricks.clearance(*sight);
    clearance = {kept_->grid, sight->backward, kept_->cubes.data()};
  }

  /// Trilinear and clamped at the edges, as `tex3D` is.
  template <class R>
  [[gnu::flatten, gnu::noinline]] R value(const Vec3<R>& position) const {
    const Cell<R> cell = cell_at(position - 0.5F, glm::vec3(size_ - 1), 0);
    // An axis of one voxel has no second one to blend with.
    const std::ptrdiff_t y = size_.y > 1 ? row_ : 0, z = size_.z > 1 ? slice_ : 0;
    const auto pairs = pairs_at(cell, std::array{std::ptrdiff_t{0}, y, z, y + z});
    const Vec3<R>& part = cell.part;
    const Vec2<R> ends =
        blend(blend(pairs[0], pairs[1], part.y), blend(pairs[2], pairs[3], part.y), part.z);
    return blend(ends.x, ends.y, part.x) * scale_ + offset_;
  }

  /// The six samples share their weights, so sixteen pairs of texels give all of them.
  template <class R>
  [[gnu::flatten, gnu::noinline]] Vec3<R> differences(const Vec3<R>& position,
                                                      const Mask<R>& wanted) const {
    const VoxelBox inside{glm::vec3(1.5F), glm::vec3(size_) - 1.5F};
    const Mask<R> within = inside.contains(position);
    Vec3<R> found(R{});
    if (some(wanted && within)) found = inner_differences(position);
    if (!some(wanted && !within)) return found;
    const auto along = [&](glm::vec3 axis) {
      return value(position + axis) - value(position - axis);
    };
    return choose<R>(within, found, {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})});
  }

 private:
  /// The eight voxels around a position.
  template <class R>
  struct Cell {
    Integers<R> slice,
        in_slice;  ///< Of the first. An index in the volume can need more than 32 bits.
    Vec3<R> part;
  };

  /// `at` counts from the first voxel's centre. The cell keeps `margin` voxels from every side.
  template <class R>
  Cell<R> cell_at(Vec3<R> at, glm::vec3 last, float margin) const {
    at = clamped(at, glm::vec3(margin), last - margin);
    const Vec3<R> low = on_each_axis([](R a, float most) { return lesser(floored(a), most); }, at,
                                     max(last - margin - 1.0F, 0.0F));
    return {truncated(low.z), truncated(low.y) * size_.x + truncated(low.x), at - low};
  }

  template <class R>
  Vec3<R> inner_differences(const Vec3<R>& position) const {
    const Cell<R> cell = cell_at(position - 0.5F, glm::vec3(size_ - 1), 1);
    const std::ptrdiff_t y = row_, z = slice_;
    const auto p = pairs_at(cell, std::array{std::ptrdiff_t{-1}, y - 1, z - 1, y + z - 1,  // left
                                             std::ptrdiff_t{1}, y + 1, z + 1, y + z + 1,   // right
                                             -y, 2 * y, z - y, z + 2 * y,    // above and below
                                             -z, y - z, 2 * z, y + 2 * z});  // in front and behind
    const Vec3<R>& part = cell.part;
    const auto own = [&](int row) { return Vec2<R>(p[row].y, p[row + 4].x); };
    const auto filtered = [&](Vec2<R> a, Vec2<R> b, Vec2<R> c, Vec2<R> d) {
      const Vec2<R> ends = blend(blend(a, b, part.y), blend(c, d, part.y), part.z);
      return blend(ends.x, ends.y, part.x) * scale_;
    };
    return {filtered(p[4] - p[0], p[5] - p[1], p[6] - p[2], p[7] - p[3]),
            filtered(own(1) - p[8], p[9] - own(0), own(3) - p[10], p[11] - own(2)),
            filtered(own(2) - p[12], own(3) - p[13], p[14] - own(0), p[15] - own(1))};
  }

  /// The texel at each offset from a cell's first, and the next one along x.
  template <class R, std::size_t count>
  std::array<Vec2<R>, count> pairs_at(const Cell<R>& cell,
                                      const std::array<std::ptrdiff_t, count>& offsets) const {
    return with_texel(type_, [&](auto zero) {
      return texel_pairs<decltype(zero)>(texels_, slice_, size_.x == 1, cell.slice, cell.in_slice,
                                         offsets);
    });
  }

  const std::byte* texels_ = nullptr;
  Texel type_ = Texel::unorm8;
  glm::ivec3 size_{1};
  std::ptrdiff_t row_ = 1, slice_ = 1;
  float scale_ = 1, offset_ = 0;
  std::shared_ptr<const Clearance> kept_;
};

}  // namespace dim3viz
