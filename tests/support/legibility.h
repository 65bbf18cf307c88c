#pragma once

#include "figure/figure.h"

namespace dim3viz::test {

/// The first text that is too small, off the page or on top of another; else "".
std::string first_fault(const Figure& figure);

}  // namespace dim3viz::test
