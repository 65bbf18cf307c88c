#pragma once

// What a scene needs that takes time, a file or a GPU to get.

#include <variant>
#include "launch/census.h"
#include "launch/schedule.h"
#include "views/loaded_volume.h"
#include "views/photo.h"

namespace dim3viz {

struct PitchQuestion {
  std::uint64_t row_bytes = 1;

  bool operator==(const PitchQuestion&) const = default;
};

struct AllocatedPitch {
  std::uint64_t bytes = 0;
  std::string gpu;  ///< Whose allocator gave it; "" if it is modelled.
};

/// A volume, a picture, a census, a launch to measure, or a pitch.
using Need = std::variant<Source, std::filesystem::path, Census::Question, Launch, PitchQuestion>;

/// In the order of `Need`.
using Supply = std::variant<std::shared_ptr<const LoadedVolume>, std::shared_ptr<const Photo>,
                            std::shared_ptr<const Census>, std::shared_ptr<const Timeline>,
                            std::shared_ptr<const AllocatedPitch>>;

using Stock = std::vector<std::pair<Need, Supply>>;

/// The GPU, for a layer that cannot link to it. Both throw std::runtime_error if they cannot
/// answer.
struct Hardware {
  std::function<Timeline(const Launch&)> measure;
  std::function<AllocatedPitch(std::uint64_t row_bytes)> allocate;
};

Supply fetch(const Need& need, const Hardware& hardware, Progress& progress);

/// Whether fetching it fits in a frame.
bool is_quick(const Need& need);

}  // namespace dim3viz
