#pragma once

#include <optional>

#include "launch/launch.h"

namespace dim3viz {

/// How threads take elements, on each axis.
enum class Mapping : std::uint8_t {
  direct,      ///< i = blockIdx * blockDim + threadIdx
  grid_stride  ///< That one, and every gridDim * blockDim after it.
};

/// What a launch works on.
struct Data {
  Size3 size{1};
  Mapping mapping = Mapping::direct;
};

struct Coverage {
  Count idle_threads = 0;
  Count uncovered_elements = 0;
};

Coverage coverage(const Launch& launch, const Data& data);

/// The ceiling division of `size` by `block`, as far as a `dim3` holds it.
Dim3 covering_grid(Size3 size, Dim3 block);

/// The thread that takes `element`, if any does.
std::optional<Thread> thread_for(const Launch& launch, Mapping mapping, Size3 element);

}  // namespace dim3viz
