#pragma once

// What the host code calls its memory, read from the text of its calls.

#include "runtime/call.h"

namespace dim3viz::runtime {

/// Empty if it cannot be read.
std::string_view source_line(const recorded::Place& place);

/// The variable that a call allocates: `d_in` for `cudaMalloc((void**)&d_in, bytes)`.
std::string allocated_name(const Site& site);

/// The memory that one of a call's arguments points into: `in` for `&in[first]` or `in.data() + 1`.
/// Empty if it cannot be told.
std::string argument_name(const Site& site, std::size_t index);

}  // namespace dim3viz::runtime
