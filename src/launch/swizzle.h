#pragma once

#include <cstdint>

namespace dim3viz {

/// The bytes that a swizzle keeps together, which are also those of one row of `ldmatrix`.
inline constexpr unsigned chunk_bytes = 16;

/// Where TMA and `wgmma` find a byte of shared memory, under their mode of 32, 64 or 128 bytes. The
/// number of the 128-byte line, counted from `first_line`, is XORed into the number of the chunk. A
/// `span` of 16 changes nothing.
constexpr std::uint64_t swizzled(std::uint64_t address, unsigned span, unsigned first_line = 0) {
  return address ^ (address / 128 - first_line) % (span / chunk_bytes) * chunk_bytes;
}

}  // namespace dim3viz
