#pragma once

#include <string>

#include "launch/access.h"
#include "launch/pitch.h"
#include "scene/scene.h"

namespace dim3viz {

enum class MemoryTopic : std::uint8_t { coalescing, structs, banks, pitch, spaces };

/// The part of a scene that only the memory view reads. Lengths are in elements.
struct MemorySettings {
  MemoryTopic topic = MemoryTopic::coalescing;
  std::size_t type = 0;  ///< In `element_types`.
  unsigned stride = 1;
  unsigned offset = 0;
  std::optional<LaneIndices> lanes;  ///< In place of the stride and the offset.
  std::string origin;                ///< Where in a kernel those come from.
  bool pairs = true;                 ///< As `Request::may_pair`.
  unsigned fields = 4;
  unsigned fields_read = 1;
  unsigned padding = 0;
  PitchMistake mistake = PitchMistake::none;

  const ElementType& element() const { return element_types.at(type); }
  bool operator==(const MemorySettings&) const = default;
};

inline MemorySettings& memory_of(Scene& scene) { return scene.own.of<MemorySettings>(); }
inline const MemorySettings& memory_of(const Scene& scene) {
  return scene.own.of<MemorySettings>();
}

}  // namespace dim3viz
