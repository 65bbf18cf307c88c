#pragma once

#include <memory>

#include "recording/recording.h"

namespace dim3viz {

/// What ran when in a recording, arranged for drawing.
struct Chronicles {
  explicit Chronicles(std::shared_ptr<const Recording> source) : recording(std::move(source)) {}

  std::shared_ptr<const Recording> recording;
};

}  // namespace dim3viz
