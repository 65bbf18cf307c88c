#pragma once

// Where in the user's code the program is, from its stack and its own debugging information.

#include "runtime/call.h"

namespace dim3viz::runtime {

/// The innermost line of the user's own on this thread's stack, even from a signal's handler.
Site current_site(std::string call);

}  // namespace dim3viz::runtime
