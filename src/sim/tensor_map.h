#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "ptx/type.h"

namespace dim3viz::sim {

/// What dim3viz keeps in a `CUtensorMap`, whose real contents are not documented.
struct TensorMap {
  /// As `CUtensorMapDataType` has them.
  enum Number : std::uint8_t {
    u8,
    u16,
    u32,
    s32,
    u64,
    s64,
    f16,
    f32,
    f64,
    bf16,
    f32_ftz,
    tf32,
    tf32_ftz
  };

  static constexpr unsigned most_axes = 5, size_in_memory = 128;
  static constexpr std::uint64_t own_signature = 0x70616d726f736e65;

  std::uint64_t address = 0;  ///< It comes first, so that a map can be taken for a pointer.
  std::uint64_t signature = own_signature;
  std::array<std::uint64_t, most_axes> sizes{1, 1, 1, 1, 1};
  std::array<std::uint64_t, most_axes - 1> strides{};  ///< In bytes, from the second axis on.
  std::array<std::uint16_t, most_axes> box{1, 1, 1, 1, 1};
  std::array<std::uint8_t, most_axes> steps{1, 1, 1, 1, 1};
  std::uint8_t axes = 1;
  Number number = f32;
  std::uint8_t swizzle = 0;  ///< 0 for none, or 1 to 3 for 32, 64 and 128 bytes.
  std::uint8_t fills_nan = 0;

  ptx::Type type() const;
  unsigned span() const { return 16U << swizzle; }

  /// Why the driver would refuse it: a clause that starts in lower case, and the fix.
  std::optional<std::pair<std::string, std::string>> flaw() const;

  /// Nothing unless the bytes hold a sound one.
  static std::optional<TensorMap> in(std::span<const std::byte> bytes);
};

static_assert(sizeof(TensorMap) <= TensorMap::size_in_memory);

}  // namespace dim3viz::sim
