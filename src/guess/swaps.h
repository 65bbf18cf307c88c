#pragma once

// Which buffers of a repeated call exchange their contents.

#include "guess/iteration.h"

namespace dim3viz {

/// Each swap is `A,B` or `A,B,C`. Throws std::invalid_argument.
std::vector<Iteration::Ring> named_rings(const std::vector<Iteration::Array>& arrays,
                                         const std::vector<std::string>& swaps);

/// An output and the one input that is like it, or none for a kernel that works in place. Throws
/// std::invalid_argument if the user has to choose, or if no step can follow from another.
std::vector<Iteration::Ring> evident_rings(const std::vector<Iteration::Array>& arrays);

/// As `--swap` takes it.
std::string ring_text(const std::vector<Iteration::Array>& arrays, const Iteration::Ring& ring);

}  // namespace dim3viz
