#pragma once

// The part of a scene that only the volume view reads.

#include <filesystem>
#include <optional>

#include "volume/raw.h"

namespace dim3viz {

enum class ColourMap : std::uint8_t { viridis, inferno, grey };
enum class Builtin : std::uint8_t { orbital, phantom };

/// Where the volume comes from: the file if there is one, else the generator.
struct Source {
  std::filesystem::path file;
  std::optional<RawFormat> raw;
  Builtin builtin = Builtin::orbital;

  bool operator==(const Source&) const = default;
};

struct VolumeSettings {
  ColourMap colour_map = ColourMap::inferno;
  std::optional<double> threshold;  ///< As a fraction of the volume's range; empty for automatic.
  double opacity = 0.8;
  double tint = 0;
  bool boundaries = true;

  bool operator==(const VolumeSettings&) const = default;
};

}  // namespace dim3viz
