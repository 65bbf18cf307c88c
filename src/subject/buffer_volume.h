#pragma once

#include "subject/loaded_volume.h"
#include "subject/questions.h"

namespace dim3viz {

/// The first number of each of the buffer's elements, as the launches left it. Throws
/// std::invalid_argument.
std::shared_ptr<const LoadedVolume> load_buffer_volume(const BufferQuestion& question,
                                                       Progress& progress);

}  // namespace dim3viz
