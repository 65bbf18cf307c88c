#pragma once

// What a failed device assert prints: "... block: [a,b,c], thread: [x,y,z] Assertion `...` failed."

#include <string_view>
#include <vector>

#include "launch/launch.h"

namespace dim3viz {

/// The threads that a message names, in its order, whatever text is around them.
std::vector<Thread> asserted_threads(std::string_view message);

/// Which dimension of `launch` is too small for a thread that it does not have.
std::string why_outside(const Launch& launch, const Thread& thread);

/// Throws std::invalid_argument unless `launch` has the thread.
void require_asserted(const Launch& launch, const Thread& thread);

}  // namespace dim3viz
