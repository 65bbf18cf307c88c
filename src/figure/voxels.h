#pragma once

#include <cstdint>
#include <vector>

#include "launch/dim3.h"

namespace dim3viz {

/// A volume as the ray marcher wants it: values from 0 to 65535, and a summary to skip by.
struct Voxels {
  static constexpr unsigned brick = 8;

  Dim3 size{1};
  std::vector<std::uint16_t> values;

  /// For each brick of 8³ voxels, the largest value that filtering can give inside it.
  std::vector<std::uint16_t> peaks;

  Voxels(Dim3 size, std::vector<std::uint16_t> values);

  HOST_DEVICE static Dim3 bricks(Dim3 size) { return (size + (brick - 1)) / unsigned{brick}; }
};

}  // namespace dim3viz
