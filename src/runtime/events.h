#pragma once

#include "runtime/order.h"

namespace dim3viz::runtime {

/// Throws a Failure for a handle that is no event.
void check_event(Context& context, cudaEvent_t event);

// These are for a graph's nodes too, so they do nothing with an event that has been destroyed.

void record_event(Context& context, cudaEvent_t event, Position& position);
void await_event(Context& context, cudaEvent_t event, Position& position);

}  // namespace dim3viz::runtime
