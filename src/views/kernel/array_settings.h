#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace dim3viz {

/// Whose data flow is drawn.
enum class FlowScope : std::uint8_t { automatic, all, element };

/// The part of a scene that only the kernel view's arrays read.
struct ArraySettings {
  std::vector<std::string> shown;  ///< By name. Empty for all.
  bool boundaries = false;
  bool banks = false;
  FlowScope flow = FlowScope::automatic;

  bool operator==(const ArraySettings&) const = default;
};

inline const ArraySettings& array_settings(const Scene& scene) {
  return scene.own.of<ArraySettings>();
}

}  // namespace dim3viz
