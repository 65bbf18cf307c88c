#pragma once

#include <cstdint>
#include <string>

namespace dim3viz {

/// What an integer parameter is for. Its name is all that tells a size from a stride.
enum class IntegerRole : std::uint8_t {
  origin,
  pitch,
  stride,
  factor,
  filter,
  width,
  height,
  depth,
  count,  ///< Of all the elements.
  side,   ///< Their count in one dimension, and a square's side in two.
  unknown
};

IntegerRole role_of(const std::string& parameter);

}  // namespace dim3viz
