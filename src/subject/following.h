#pragma once

// What a scene takes along when its code or its view changes.

#include "subject/subject.h"

namespace dim3viz {

/// Moves the scene's launch and arguments as far as the file's own have moved, from the code that
/// is `shown` to `code`: after a change to a macro, the source, or the choice of kernel.
void follow_code(Scene& scene, const Subject& shown, const LoadedCode& code);

/// Whether it is in the mapping view, and names no data of its own.
bool takes_kernel_data(const Scene& scene);

/// The size of the array that the first launch's threads divide among them, if it touched any.
std::optional<Size3> data_of(const KernelRun& run);

}  // namespace dim3viz
