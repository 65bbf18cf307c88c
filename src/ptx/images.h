#pragma once

// To PTX a texture or surface object is only a number. Its use tells what it is.

#include "ptx/kernel.h"

namespace dim3viz::ptx {

bool uses_images(const Module& module);

/// Turns each of the kernel's inputs that it uses as such an object into a buffer of texels.
void find_images(std::vector<Input>& inputs, const Function& kernel, const Module& module);

/// For `float`, `uchar4`, `unsigned short`, `half2` and the like.
std::optional<Element> texel_named(std::string_view name);

Element texel_of(Type channel, unsigned channels);

}  // namespace dim3viz::ptx
