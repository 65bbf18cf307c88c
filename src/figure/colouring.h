#pragma once

#include <array>

#include "launch/launch.h"
#include "launch/quantity.h"

namespace dim3viz {

/// sRGB components from 0 to 1.
using Colour = glm::vec3;

/// Evenly spaced colours.
struct Ramp {
  static constexpr unsigned size = 11;
  std::array<Colour, size> stops{};

  HOST_DEVICE Colour at(float fraction) const {
    const float position = glm::clamp(fraction, 0.0F, 1.0F) * (size - 1);
    const unsigned below = glm::min(static_cast<unsigned>(position), size - 2);
    return mix(stops[below], stops[below + 1], position - static_cast<float>(below));
  }
};

/// The colour of every thread of a launch, as arithmetic.
struct Colouring {
  Quantity by = Quantity::block;
  Dim3 grid{1};
  Dim3 block{1};
  Ramp colours;
  unsigned period = 0;  ///< Blocks and warps cycle through this many stops; the rest use the ramp.
  Dim3 stride{0};       ///< What a step along each axis adds to the block id, modulo `period`.
  float step = 0;       ///< What each unit of the quantity moves along the ramp.

  HOST_DEVICE Colour of(const Thread& t) const {
    const auto id = linear<unsigned>(t.thread, block);
    float value = 0;
    switch (by) {
      case Quantity::block:
        // blockIdx.x is below 2^31 and the others below 2^16, so this cannot wrap.
        return colours.stops[(t.block.x + t.block.y * stride.y + t.block.z * stride.z) % period];
      case Quantity::warp:
        return colours.stops[id / warp_size % period];
      case Quantity::lane:
        value = static_cast<float>(id % warp_size);
        break;
      case Quantity::thread_x:
        value = static_cast<float>(t.thread.x);
        break;
      case Quantity::thread_y:
        value = static_cast<float>(t.thread.y);
        break;
      case Quantity::thread_z:
        value = static_cast<float>(t.thread.z);
        break;
      case Quantity::block_x:
        value = static_cast<float>(t.block.x);
        break;
      case Quantity::block_y:
        value = static_cast<float>(t.block.y);
        break;
      case Quantity::block_z:
        value = static_cast<float>(t.block.z);
        break;
      case Quantity::global_id: {
        const glm::vec3 index(t.block);
        const glm::vec3 size(grid);
        value = ((index.z * size.y + index.y) * size.x + index.x) *
                    static_cast<float>(block.x * block.y * block.z) +
                static_cast<float>(id);
        break;
      }
    }
    return colours.at(value * step);
  }
};

}  // namespace dim3viz
