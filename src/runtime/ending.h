#pragma once

// How a program ends.

#include "runtime/call.h"

namespace dim3viz::runtime {

/// Ends it, since it needs something that dim3viz lacks.
[[noreturn]] void refuse_program(Context& context, const std::string& reason);

/// Ends it as this signal does when nothing handles it.
[[noreturn]] void die_of(int signal);

}  // namespace dim3viz::runtime
