#pragma once

// What xdotool cannot do.

#include "tests/support/image.h"

namespace dim3viz::test {

/// Plays the source's part in the XDND protocol.
void drop_file(unsigned long window, const std::string& path);

/// Empty if the window cannot be read just now.
Image capture(unsigned long window);

}  // namespace dim3viz::test
