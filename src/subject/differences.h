#pragma once

#include "subject/comparison.h"

namespace dim3viz {

/// Whether two numbers of this type are as near as adding in another order, or a fast function,
/// would leave them. `typical` is the size of a typical number in their buffer.
bool differ_by_rounding(double a, double b, ptx::Type type, double typical);

/// With no `tolerance`, that rule decides. A tolerance of 0 asks for equal values.
Comparison::Output find_differences(const std::string& name, const HeldBuffer& own,
                                    const HeldBuffer& other, std::optional<double> tolerance);

/// `c[2][5] is 12, but the reference gives 14`, for the first element that differs.
std::string first_difference(const Comparison::Output& output, const HeldBuffer& own,
                             const HeldBuffer& other, std::string_view others_verb);

}  // namespace dim3viz
