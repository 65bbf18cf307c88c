#pragma once

#include "recording/recording.h"

namespace dim3viz {

/// Throws recorded::Damaged unless each index leads somewhere and each size is possible. Pages and
/// PTX are checked only when a launch is replayed.
void require_valid(const Recording& recording);

namespace recorded {

/// Whether the format exists, and all its texels lie in a region of this size.
bool is_possible(const sim::Image& image, std::uint64_t bytes);

}  // namespace recorded
}  // namespace dim3viz
