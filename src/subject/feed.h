#pragma once

// A volume or a photo, loaded for a kernel and bound to its parameters.

#include "guess/binding.h"
#include "subject/code.h"
#include "subject/loaded_volume.h"

namespace dim3viz {

struct FeedData : Dataset {
  LoadedVolume look;  ///< A volume's spacing, orientation and window, without its voxels.
};

/// Empty unless the scene's kernel is run on a volume or a photo.
std::optional<FeedQuestion> feed_question(const Scene& scene);

/// It has no points if the question's arguments turn out to name no whole file.
std::shared_ptr<const FeedData> load_feed(const FeedQuestion& question, Progress& progress);

std::shared_ptr<const Binding> find_binding(const BindingQuestion& question, Progress& progress);

inline const FeedData& feed_of(const Binding& binding) {
  return static_cast<const FeedData&>(*binding.data);
}

/// Completes the request with the binding, and with those of the source's own arguments that have
/// nothing to do with the size of its data.
void take_binding(LaunchRequest& request, const RunQuestion& question, const ptx::Kernel& kernel);

}  // namespace dim3viz
