#pragma once

#include "subject/loaded_volume.h"

namespace dim3viz {

/// The opacity curve over the histogram, with the colours and the window's ends under it.
void transfer_editor(Scene& scene, const LoadedVolume& volume);

}  // namespace dim3viz
