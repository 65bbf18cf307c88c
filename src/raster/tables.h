#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "launch/dim3.h"
#include "raster/pixel.h"

namespace dim3viz {

/// Every array that a frame's shaders read, in one piece, so that one copy takes it to the GPU.
class Tables {
 public:
  template <class T>
  Table<T> add(const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignment);
    const Table<T> table{round_up(bytes_.size(), alignment)};
    const auto added = std::as_bytes(std::span(values));
    bytes_.resize(table.offset);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return table;
  }

  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  static constexpr std::size_t alignment = 16;
  std::vector<std::byte> bytes_;
};

/// The size of a frame's pixels and samples, for the functions that prepare shaders.
struct Resolution {
  float units_per_pixel = 1;
  float units_per_sample = 1;
  Region samples;  ///< Those that the shader will be asked for.
};

}  // namespace dim3viz
