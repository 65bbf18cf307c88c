#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace dim3viz {

/// What one frame of this program takes on each render path, in milliseconds.
struct FrameTimes {
  static constexpr glm::ivec2 size{1920, 1080};
  static constexpr std::array<std::string_view, 3> names{"interop", "copy", "cpu"};

  enum class Stage : std::uint8_t { kernels, mapping, download, painting, upload };

  struct Path {
    std::vector<std::pair<Stage, double>> stages;
    std::string lack;  ///< Why there are no stages.

    double total() const;
  };

  std::array<Path, 3> paths;  ///< In the order of `names`.
  std::string gpu;            ///< "" if there is none.
  std::string failure;        ///< Why nothing could be measured, or "".
  bool has_display = false;   ///< Without one, there is no texture to upload to.
};

/// "0.42 ms", "12.5 ms"
std::string milliseconds_text(double milliseconds);

/// The times are measured in a child process, and come back as this text.
std::string to_json(const FrameTimes& times);
FrameTimes frame_times_from_json(std::string_view text);

}  // namespace dim3viz
