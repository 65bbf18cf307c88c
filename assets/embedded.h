#pragma once

// Files built into the program, so that it runs from anywhere. CMakeLists.txt here lists them.

#include <span>

namespace dim3viz::embedded {

std::span<const unsigned char> font_regular();
std::span<const unsigned char> font_bold();
std::span<const unsigned char> font_mono();
std::span<const unsigned char> present_vert();
std::span<const unsigned char> present_frag();

}  // namespace dim3viz::embedded
