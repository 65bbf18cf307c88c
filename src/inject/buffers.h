#pragma once

// The buffers into which CUPTI puts its records. They are used again, since the first touch of each
// page of a new one would hold up a thread of the program's. Any thread may call these.

#include <cstddef>
#include <cstdint>

namespace dim3viz::injected {

inline constexpr std::size_t buffer_bytes = 256U << 10U;

/// All its bytes are zero. Null if there is no memory.
std::uint8_t* take_spare_buffer();

void keep_spare_buffer(std::uint8_t* buffer);

}  // namespace dim3viz::injected
