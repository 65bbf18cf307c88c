#pragma once

// Sizes and indices as people type and read them. The parsers throw std::invalid_argument with the
// cause and the fix.

#include <string>
#include <string_view>

#include "launch/dim3.h"

namespace dim3viz {

/// `256`, `16,16`, `16x16x4`, `(16, 16)`, `[94,94,6]` or `dim3(16,16)`. Missing components are 1.
/// Zero passes: it is a mistake in a launch, which `check` explains.
Dim3 parse_dim3(std::string_view text);

/// As `parse_dim3`, for a block: refuses one with more than 2^32 - 1 threads.
Dim3 parse_block(std::string_view text);

/// As `parse_dim3`, but missing components are 0.
Dim3 parse_index(std::string_view text);

/// A position in data. Missing components are 0.
Size3 parse_element(std::string_view text);

/// The size of data: no zeros, and at most 2^63 elements.
Size3 parse_size(std::string_view text);

/// One whole number that fits `unsigned int`.
unsigned parse_unsigned(std::string_view text);

/// The first `components` numbers with `separator` between them.
std::string join(Size3 value, int components, std::string_view separator);

/// "16 × 16": a size without its trailing ones.
std::string shape(Size3 size);

/// "(3, 1)", or "3" for one component.
std::string tuple(Size3 value, int components = 3);

}  // namespace dim3viz
