#pragma once

// Scenes in which a kernel is run on a volume or a photo.

#include "scene/scene.h"

namespace dim3viz {

/// Those of its arguments that are `NAME=@FILE`.
std::vector<std::string> file_arguments(const KernelCall& call);

/// The FILE of one of those.
std::filesystem::path file_in(std::string_view argument);

bool is_photo_name(const std::filesystem::path& file);

/// Whether the kernel's sizes and grid follow a volume or a photo: the scene's own, or one that an
/// argument names.
bool is_fed(const Scene& scene);

/// Whether that is a photo.
bool is_fed_photo(const Scene& scene);

/// Whether the view's timeline counts the steps of a repeated call, rather than the moments of one.
bool plays_steps(const Scene& scene);

/// Runs the scene's kernel on its volume or its photo, and shows the result.
void feed_kernel(Scene& scene, Feed feed);

/// Gives a built-in example that is made for a volume or a photo its data and its steps. It keeps
/// the data that `before` shows, if that is of the right kind.
void feed_example(Scene& scene, const Scene& before);

/// The built-in examples that are made for this kind of data.
std::vector<std::string> examples_for(Feed feed);

/// If one of the scenes shows a user's kernel and the other a user's volume or photo, `opened`
/// comes to show the one run on the other.
void pair_with_shown(Scene& opened, const Scene& shown);

/// Leaves the volume or the photo, without the kernel.
void close_kernel(Scene& scene);

/// Leaves the kernel, with the launch and the arguments of its own file.
void close_feed(Scene& scene);

}  // namespace dim3viz
