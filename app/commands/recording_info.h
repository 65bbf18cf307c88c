#pragma once

#include "recording/recording.h"

namespace dim3viz {

/// As JSON has it.
std::string_view ending_name(recorded::Ending ending);

void print_recording_info(const Recording& recording, bool json);

}  // namespace dim3viz
