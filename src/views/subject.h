#pragma once

#include "launch/findings.h"
#include "scene/scene.h"
#include "views/loaded_volume.h"

namespace dim3viz {

/// A scene, what was loaded for it, and what follows from the two: all that a view draws from.
struct Subject {
  enum class Drawn : std::uint8_t { as_asked, last_legal, corrected };

  Scene scene;
  std::shared_ptr<const LoadedVolume> volume;  ///< Always there for the volume view.
  std::optional<Data> data;
  Launch requested;
  std::vector<Finding> findings;  ///< About `requested`.

  /// Always legal: a picture never shows a launch that no GPU would run.
  Launch launch;
  Drawn drawn = Drawn::as_asked;
  std::optional<Thread> selected;  ///< The scene's, or the nearest thread that `launch` has.
};

/// In place of an illegal launch, takes `last_legal` if that is still legal, else the corrected
/// one.
Subject examine(const Scene& scene, std::shared_ptr<const LoadedVolume> volume = nullptr,
                const std::optional<Launch>& last_legal = std::nullopt);

/// Throws std::invalid_argument, naming the valid ranges, unless the launch has this thread.
void require_thread(const Launch& launch, const Thread& thread);

}  // namespace dim3viz
