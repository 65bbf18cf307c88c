#pragma once

// The part of a scene that only the volume view reads.

#include <filesystem>
#include <optional>
#include <vector>

#include "volume/raw.h"

namespace dim3viz {

enum class ColourMap : std::uint8_t { viridis, inferno, grey, magma, plasma, bone };
enum class Builtin : std::uint8_t { orbital, phantom, seeds };
enum class Rendering : std::uint8_t { lit, mip, isosurface, slices, steps };
enum class Preset : std::uint8_t { solid, glass, shells, fog, ct_skin, ct_soft, ct_bone };

/// Where the volume comes from: the file if there is one, else the generator.
struct Source {
  std::filesystem::path file;
  std::optional<RawFormat> raw;
  Builtin builtin = Builtin::orbital;
  unsigned frame = 0;
  bool from_kernel = false;  ///< Neither of those, but `KernelSettings::buffer`.
  /// Where the scene that names `file` lies. Empty if the user has named it, or allowed it.
  std::filesystem::path scene_folder;

  bool operator==(const Source&) const = default;
};

/// The values that the colours span, in the volume's own units.
struct ValueWindow {
  double level = 0;  ///< The middle.
  double width = 1;

  bool operator==(const ValueWindow&) const = default;
};

inline constexpr unsigned widest_stencil = 8;
inline constexpr unsigned most_ray_threads = 1024;
inline constexpr std::size_t most_curve_points = 32;

struct VolumeSettings {
  ColourMap colour_map = ColourMap::inferno;
  std::optional<double>
      threshold;  ///< As a fraction of the volume's range; empty for the window's.
  double opacity = 0.8;
  double tint = 0;
  bool boundaries = true;

  Rendering rendering = Rendering::lit;
  Preset preset = Preset::solid;  ///< It supplies the window and the curve where they are empty.
  std::optional<ValueWindow> window;
  std::vector<glm::dvec2> curve;  ///< (place in the window, opacity), in order of place.
  bool shadows = true;

  glm::dvec3 clip_from{0};  ///< The part of each axis that is kept, as fractions.
  glm::dvec3 clip_to{1};
  std::optional<Dim3> slice;  ///< The voxel that the slices pass through; empty for the middle.
  unsigned stencil = 0;       ///< The radius of the halo around the selected block.
  glm::uvec2 ray_block{8, 16};

  /// Takes the preset's window and curve.
  void choose(Preset chosen) {
    preset = chosen;
    threshold.reset();
    window.reset();
    curve.clear();
  }

  bool operator==(const VolumeSettings&) const = default;
};

}  // namespace dim3viz
