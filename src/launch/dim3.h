#pragma once

#include <cstdint>
#include <glm/glm.hpp>

#include "base/host_device.h"
#include "base/numbers.h"

namespace dim3viz {

/// CUDA's `dim3` and `uint3`: three unsigned 32-bit numbers, x varying fastest.
using Dim3 = glm::uvec3;

/// The size of, or a position in, data or a whole grid of threads. An axis can pass 2^32.
using Size3 = glm::vec<3, std::uint64_t>;

inline Count product(Size3 size) { return Count{size.x} * size.y * size.z; }

/// The position of `index` in x-fastest order.
template <class Result>
HOST_DEVICE Result linear(Dim3 index, Dim3 size) {
  return (Result{index.z} * size.y + index.y) * size.x + index.x;
}

inline std::uint64_t row_major(Size3 index, Size3 size) {
  return (index.z * size.y + index.y) * size.x + index.x;
}

/// The index that is at `position` in x-fastest order.
HOST_DEVICE inline Size3 unravel(std::uint64_t position, Size3 size) {
  return {position % size.x, position / size.x % size.y, position / size.x / size.y};
}

/// How many leading components matter: 1 for (256, 1, 1), 3 for (1, 1, 4).
inline int rank(Size3 size) {
  if (size.z != 1) return 3;
  return size.y != 1 ? 2 : 1;
}

constexpr char axis_name(int axis) { return "xyz"[axis]; }

}  // namespace dim3viz
