#pragma once

// Compression. Unpacking throws Damaged unless it gives exactly the size that is expected.

#include <span>
#include <string>
#include <string_view>

namespace dim3viz::recorded {

std::string pack(std::string_view bytes);
std::string unpack(std::string_view packed, std::size_t size);

/// Quicker, and made for arrays of numbers.
std::string pack_page(std::span<const std::byte> page);
void unpack_page(std::string_view packed, std::span<std::byte> page);

}  // namespace dim3viz::recorded
