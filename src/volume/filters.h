#pragma once

// Each turns the rest of an input into the plain bytes that it stands for.

#include "volume/input.h"
#include "volume/voxel_type.h"

namespace dim3viz {

/// A gzip or zlib stream.
Input inflated(Input packed);

/// Inflated if it starts as gzip does.
Input unpacked(Input input);

/// `count` numbers written as text, in this machine's byte order. They are multiplied by `scale`.
Input from_text(Input text, VoxelType type, std::uint64_t count, double scale = 1);

/// Two hexadecimal digits for each byte.
Input from_hex(Input text);

/// A byte for each bit, most significant first.
Input from_bits(Input bits);

/// The next run of characters between white space, commas or semicolons; empty at the end. It is
/// valid until `text` is used again.
std::string_view next_word(Input& text);

}  // namespace dim3viz
