#pragma once

// Host functions run one after another on a thread of their own, as the real runtime has it. Work
// that comes after one has to wait for it.

#include "runtime/order.h"

namespace dim3viz::runtime {

/// It is told of a kernel's fault, if there has been one.
using HostFunction = std::function<void(cudaError_t)>;
using Action = std::function<void(Context&, const Turn&)>;

/// Has that thread call `function` in its turn.
void start_host_function(const Turn& turn, HostFunction function);

/// Whether that thread has yet to finish some of this work.
bool is_backlogged(const Clock& work);

/// Waits until it has, while other host threads may make calls.
void await_backlog(Context& context, const Clock& work);

/// Likewise, but not for long, since a host function may be waiting for the caller.
void give_backlog_time(Context& context, const Clock& work);

/// Does `action` in the next turn: now if it can, and otherwise on that thread.
void act(Context& context, Position& position, Action action);

bool on_backlog_thread();

/// Whether the caller is a host function, which may make no calls.
bool in_host_function();

}  // namespace dim3viz::runtime
