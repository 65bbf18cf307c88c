#pragma once

#include "recording/recording.h"

namespace dim3viz {

void print_recording_info(const Recording& recording, bool json);

}  // namespace dim3viz
