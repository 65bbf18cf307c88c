#pragma once

#include <filesystem>

#include "recording/recording.h"

namespace dim3viz {

/// Compilers and the runtime give the user's files by paths of their own. This gives each file the
/// first of `names` that leads to it, throughout the recording.
void use_own_names(const std::vector<std::string>& names, Recording& recording);

}  // namespace dim3viz
