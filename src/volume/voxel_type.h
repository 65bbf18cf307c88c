#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dim3viz {

enum class VoxelType : std::uint8_t {
  uint8,
  int8,
  uint16,
  int16,
  uint32,
  int32,
  uint64,
  int64,
  float32,
  float64,
  float16,
  boolean
};

/// IEEE 754's 16-bit real, as stored.
struct Half {
  std::uint16_t bits;

  operator float() const {
    const std::uint32_t rest = (bits & 0x7fffU) << 13U;
    // Multiplying corrects the exponent's bias, for subnormals too.
    const float magnitude = rest >= 0x0f800000U ? std::bit_cast<float>(rest | 0x7f800000U)
                                                : std::bit_cast<float>(rest) * 0x1p112F;
    return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
  }
};

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
auto with_type(VoxelType type, const Function& function) {
  switch (type) {
    case VoxelType::uint8:
    case VoxelType::boolean:
      return function(std::uint8_t{});
    case VoxelType::int8:
      return function(std::int8_t{});
    case VoxelType::uint16:
      return function(std::uint16_t{});
    case VoxelType::int16:
      return function(std::int16_t{});
    case VoxelType::uint32:
      return function(std::uint32_t{});
    case VoxelType::int32:
      return function(std::int32_t{});
    case VoxelType::uint64:
      return function(std::uint64_t{});
    case VoxelType::int64:
      return function(std::int64_t{});
    case VoxelType::float16:
      return function(Half{});
    case VoxelType::float32:
      return function(float{});
    case VoxelType::float64:
      break;
  }
  return function(double{});
}

inline std::size_t size_of(VoxelType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

std::string_view name_of(VoxelType type);

/// By our name (`uint8`) or a C one (`uint8_t`, `unsigned char`, `float`), in any case.
std::optional<VoxelType> find_voxel_type(std::string_view name);

/// "uint8, int8, ...", for messages.
std::string voxel_type_names();

}  // namespace dim3viz
