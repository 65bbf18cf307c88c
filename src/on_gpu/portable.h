#pragma once

#include "guess/plan.h"

namespace dim3viz {

/// A recorded launch may hold addresses that mean nothing on a real GPU, and only those that are
/// whole arguments can be translated. Throws std::runtime_error with the reason, as a clause.
void require_portable(const Plan& plan, const DeviceState& state);

}  // namespace dim3viz
