#pragma once

#include <memory>
#include <optional>

#include "recording/recording.h"
#include "timing/chronicle.h"

namespace dim3viz {

/// What ran when in a recording, arranged for drawing.
struct Chronicles {
  explicit Chronicles(std::shared_ptr<const Recording> source);

  std::shared_ptr<const Recording> recording;
  std::optional<Chronicle> modelled, measured;
  std::vector<unsigned> launches;  ///< As `launch_events` gives them.
};

}  // namespace dim3viz
