#pragma once

// A device's memory as a launch found it.

#include "sim/memory.h"

namespace dim3viz::recorded {

struct Pages {};
struct Snapshot {};

}  // namespace dim3viz::recorded
