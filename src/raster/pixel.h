#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/glm.hpp>

#include "base/host_device.h"

namespace dim3viz {

/// Bytes R, G, B, A in memory, with the colour premultiplied by alpha.
using Pixel = std::uint32_t;

/// The same as floats, while it is being worked out.
using Shade = glm::vec4;

HOST_DEVICE inline Pixel pack(Shade shade) {
  const glm::uvec4 bytes(glm::ivec4(clamp(shade, 0.0F, 1.0F) * 255.0F + 0.5F));
  return bytes.x | bytes.y << 8U | bytes.z << 16U | bytes.w << 24U;
}

HOST_DEVICE inline Shade unpack(Pixel pixel) {
  return Shade(pixel & 255U, pixel >> 8U & 255U, pixel >> 16U & 255U, pixel >> 24U) * (1.0F / 255);
}

HOST_DEVICE inline Shade paint(glm::vec3 colour, float alpha) { return {colour * alpha, alpha}; }

HOST_DEVICE inline Shade over(Shade front, Shade back) { return front + back * (1 - front.w); }

HOST_DEVICE inline float saturate(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return value > 0 ? glm::min(value, 1.0F) : 0;
#endif
}

/// Pixels from `min` up to, but not including, `max`.
struct Region {
  glm::ivec2 min{0};
  glm::ivec2 max{0};

  HOST_DEVICE glm::ivec2 size() const { return max - min; }
  HOST_DEVICE bool empty() const { return min.x >= max.x || min.y >= max.y; }
  HOST_DEVICE bool contains(glm::ivec2 p) const {
    return p.x >= min.x && p.y >= min.y && p.x < max.x && p.y < max.y;
  }
  HOST_DEVICE Region within(const Region& other) const {
    return {glm::max(min, other.min), glm::min(max, other.max)};
  }
};

/// An array among a frame's tables. It is an offset, so it holds wherever they are copied to.
template <class T>
struct Table {
  std::size_t offset = 0;

  HOST_DEVICE const T* in(const std::byte* tables) const {
    return reinterpret_cast<const T*>(tables + offset);
  }
};

}  // namespace dim3viz
