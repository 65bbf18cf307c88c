#include "volume/voxel_type.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace dim3viz {
namespace {

// In the order of the enumeration. Our own name comes first.
using Names = std::array<std::string_view, 5>;
constexpr auto names = std::to_array<Names>({
    {"uint8", "uint8_t", "u8", "uchar", "unsigned char"},
    {"int8", "int8_t", "i8", "signed char"},
    {"uint16", "uint16_t", "u16", "ushort", "unsigned short"},
    {"int16", "int16_t", "i16", "short"},
    {"uint32", "uint32_t", "u32", "uint", "unsigned int"},
    {"int32", "int32_t", "i32", "int"},
    {"uint64", "uint64_t", "u64"},
    {"int64", "int64_t", "i64"},
    {"float32", "f32", "float"},
    {"float64", "f64", "double"},
    {"float16", "f16", "half", "__half"},
    {"bool"},
});

}  // namespace

std::string_view name_of(VoxelType type) {
  return names.at(static_cast<std::size_t>(type)).front();
}

std::optional<VoxelType> find_voxel_type(std::string_view name) {
  const std::string wanted = folded(name);
  for (std::size_t i = 0; i < names.size() && !wanted.empty(); ++i) {
    if (std::ranges::count(names[i], wanted) > 0) return static_cast<VoxelType>(i);
  }
  return std::nullopt;
}

std::string voxel_type_names() {
  std::string list;
  for (const Names& row : names) list += (list.empty() ? "" : ", ") + std::string(row.front());
  return list;
}

}  // namespace dim3viz
