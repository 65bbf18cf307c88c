#pragma once

// A launch and its index arithmetic, written out as CUDA C++.

#include <optional>
#include <string>
#include <vector>

#include "launch/launch.h"

namespace dim3viz {

/// The `dim3` declarations and the `<<<...>>>` call, a statement to a line.
std::string launch_code(const Launch& launch);

/// "blockIdx (2, 1) · threadIdx (5, 3) · warp 1 · lane 3"
std::string thread_identity(const Launch& launch, const Thread& thread);

/// The global-index formula of each axis in use, with the thread's numbers filled in.
std::vector<std::string> index_formulas(const Launch& launch, const std::optional<Thread>& thread);

/// The global id, worked out from the block's number and the thread's number within it.
std::string id_formula(const Launch& launch, const std::optional<Thread>& thread);

}  // namespace dim3viz
