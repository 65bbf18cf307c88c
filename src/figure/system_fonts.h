#pragma once

#include "figure/font.h"

namespace dim3viz {

/// The installed outline fonts that have a character, with the best match for our typefaces first.
/// The first call reads the system's list of fonts.
std::vector<SystemFont> system_fonts_with(char32_t character, bool bold);

}  // namespace dim3viz
