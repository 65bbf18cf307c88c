#pragma once

// Which thread takes which element of the data.

#include <memory>
#include <optional>
#include "launch/launch.h"

namespace dim3viz {

/// On each axis, with b for blockIdx, B for blockDim, t for threadIdx, and k from 0 to n - 1.
enum class Mapping : std::uint8_t {
  direct,       ///< b * B + t
  grid_stride,  ///< That one, and every gridDim * B after it.
  adjacent,     ///< (b * B + t) * n + k
  strided,      ///< b * B * n + k * B + t
  halo,         ///< b * (B - 2 * halo) + t - halo. The block's outer threads only load.
  tiles,        ///< A block's tile is made of warps' tiles, and a warp's of threads' tiles.
  typed         ///< The user's expressions. It has no arithmetic, only a `Census`.
};

inline constexpr unsigned most_per_thread = 64;

/// The mappings' parameters. Axes that the data does not have ignore them.
struct Tiling {
  Dim3 per_thread{2};
  unsigned halo = 1;
  unsigned lanes_across = 8;  ///< Of a warp's tile; a power of two.
  unsigned warps_across = 2;  ///< Of a block's tile, at most.

  bool operator==(const Tiling&) const = default;
};

class Census;

/// What a launch works on.
struct Data {
  Size3 size{1};
  Mapping mapping = Mapping::direct;
  Tiling tiling;
  std::shared_ptr<const Census> census;  ///< For `Mapping::typed`, of the launch that is drawn.

  bool operator==(const Data&) const = default;
};

/// A mapping worked out for one launch. Each block takes a tile, in which its threads have places.
struct Assignment {
  Mapping mapping = Mapping::direct;
  Dim3 grid{1};
  Dim3 block{1};
  Dim3 places{1};
  Dim3 each{1};  ///< Elements per thread.
  Dim3 halo{0};
  glm::uvec2 lanes{warp_size, 1};  ///< With `Mapping::tiles`, the places of one warp.

  Assignment() = default;
  Assignment(const Launch& launch, const Data& data);

  HOST_DEVICE Size3 tile() const { return Size3(places) * Size3(each); }

  /// The elements on each axis that the grid spans, in one pass.
  Size3 reach() const;

  /// From one place's first element to the next one's.
  HOST_DEVICE Size3 place_step() const {
    return mapping == Mapping::strided ? Size3(1) : Size3(each);
  }

  struct Taker {
    Thread thread;
    bool exists = false;
  };

  /// The thread that takes `element`, or would but for the guard.
  HOST_DEVICE Taker taker(Size3 element) const {
    const Size3 size = tile();
    if (size.x == 0 || size.y == 0 || size.z == 0) return {};
    Size3 number = element / size;
    const Size3 inside = element - number * size;
    if (mapping == Mapping::grid_stride) number %= glm::max(Size3(grid), Size3(1));
    if (!all(lessThan(number, Size3(grid)))) return {};
    const Dim3 place = mapping == Mapping::strided ? inside % Size3(places) : inside / Size3(each);
    if (mapping != Mapping::tiles) return {{number, place + halo}, true};

    const unsigned warp = place.y / lanes.y * (places.x / lanes.x) + place.x / lanes.x;
    const unsigned id = warp * warp_size + place.y % lanes.y * lanes.x + place.x % lanes.x;
    const Dim3 thread(id % block.x, id / block.x % block.y, id / block.x / block.y);
    return {{number, thread}, thread.z < block.z};
  }

  /// With `Mapping::tiles`, the place of the thread with this id in its block.
  Dim3 tiled_place(unsigned id) const;

  /// Where in its block's tile a thread's first element is. Empty for a thread of the halo.
  std::optional<Size3> offset_of(Dim3 thread) const;

  std::optional<Size3> first_element(const Thread& thread) const;
};

}  // namespace dim3viz
