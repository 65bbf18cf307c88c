#pragma once

#include "scene/scene.h"

namespace dim3viz {

/// The part of a scene that only the latency view reads.
struct LatencySettings {
  bool loop = false;  ///< The textbook's loop, even if the scene has a kernel.
  unsigned latency = 400;

  // Of the loop.
  unsigned warps = 16, loads = 1, arithmetic = 30;

  // Of a kernel.
  unsigned blocks = 0;  ///< 0 for as many as its launch puts on an SM.
  unsigned from = 0;

  unsigned cycles = 1200;  ///< That the picture shows.

  bool operator==(const LatencySettings&) const = default;
};

inline const LatencySettings& latency_of(const Scene& scene) {
  return scene.own.of<LatencySettings>();
}

inline bool shows_latency_of_kernel(const Scene& scene) {
  return has_kernel(scene) && !latency_of(scene).loop;
}

}  // namespace dim3viz
