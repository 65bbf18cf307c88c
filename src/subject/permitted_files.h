#pragma once

// Which files a scene may read without permission. Any file can be drawn as raw voxels, and a
// picture that is sent back to the scene's author would give its bytes away. These throw Untrusted.

#include "base/progress.h"
#include "scene/scene.h"

namespace dim3viz {

/// A volume must be in a format that we recognise, with its voxels in its header's folder, or be a
/// `.raw` file in the scene's folder. Links are followed.
void require_permitted_volume(const Source& source, Progress& progress);

/// The same for each `@FILE` that a scene has given.
void require_permitted_arguments(const KernelCall& call, Progress& progress);

/// A PTX file must be in the scene's folder, unless that is empty.
void require_permitted_ptx(const std::filesystem::path& file,
                           const std::filesystem::path& scene_folder);

/// So must a program's source file.
void require_permitted_source(const std::filesystem::path& file,
                              const std::filesystem::path& scene_folder);

}  // namespace dim3viz
