#pragma once

#include <cstdint>

namespace dim3viz {

/// A number that every thread has, and that a figure can colour by.
enum class Quantity : std::uint8_t {
  block,
  warp,
  lane,
  thread_x,
  thread_y,
  thread_z,
  block_x,
  block_y,
  block_z,
  global_id
};

}  // namespace dim3viz
