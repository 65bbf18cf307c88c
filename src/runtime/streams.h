#pragma once

// Work is done as soon as it is submitted, but it is judged by the order that the API promises.

#include "runtime/work.h"

namespace dim3viz::runtime {

// These throw Failure for a handle that is no stream.

/// Performs the work in its turn, or adds it to the graph that the stream is capturing.
void submit(Context& context, cudaStream_t stream, Work work);

/// The host waits for all that the stream has been given.
void wait_for_stream(Context& context, cudaStream_t stream);

/// Likewise for every stream.
void wait_for_device(Context& context);

}  // namespace dim3viz::runtime
