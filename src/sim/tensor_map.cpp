#include "sim/tensor_map.h"

#include <fmt/format.h>

#include <cstring>

namespace dim3viz::sim {

ptx::Type TensorMap::type() const {
  using enum ptx::Type::Kind;
  constexpr auto types = std::to_array<ptx::Type>({{unsigned_int, 1},
                                                   {unsigned_int, 2},
                                                   {unsigned_int, 4},
                                                   {signed_int, 4},
                                                   {unsigned_int, 8},
                                                   {signed_int, 8},
                                                   ptx::f16,
                                                   ptx::f32,
                                                   ptx::f64,
                                                   ptx::bf16,
                                                   ptx::f32,
                                                   ptx::f32,
                                                   ptx::f32});
  return types[number];
}

std::optional<std::pair<std::string, std::string>> TensorMap::flaw() const {
  using Flaw = std::pair<std::string, std::string>;
  if (number > tf32_ftz || swizzle > 3)
    return Flaw{"there is no such type or swizzle.", "Use one that cuda.h names."};
  if (axes < 1 || axes > most_axes)
    return Flaw{fmt::format("its tensor has {} axes.", axes), "Give it from 1 to 5."};
  if (address % 16 != 0)
    return Flaw{"its tensor does not start at a multiple of 16 bytes.", "Give it such an address."};
  for (unsigned axis = 0; axis < axes; ++axis) {
    if (sizes[axis] < 1 || sizes[axis] > std::uint64_t{1} << 32U)
      return Flaw{fmt::format("its tensor's size along axis {} is {}.", axis, sizes[axis]),
                  "Give it from 1 to 2^32."};
    if (box[axis] < 1 || box[axis] > 256)
      return Flaw{fmt::format("its box has no allowed size along axis {}.", axis),
                  "Give it from 1 to 256 elements."};
    if (steps[axis] < 1 || steps[axis] > 8)
      return Flaw{fmt::format("its elements have no allowed stride along axis {}.", axis),
                  "Give it from 1 to 8."};
    if (axis > 0 && (strides[axis - 1] % 16 != 0 || strides[axis - 1] >> 40U != 0)) {
      return Flaw{
          fmt::format("its stride along axis {} is {} bytes.", axis, strides[axis - 1]),
          "Strides are in bytes, and leave out the first axis. Pad the rows to a multiple of 16."};
    }
  }
  const unsigned row = box[0] * type().size;
  if (row % 16 != 0)
    return Flaw{fmt::format("a row of its box has {} bytes.", row), "Make that a multiple of 16."};
  if (swizzle != 0 && row > span()) {
    return Flaw{
        fmt::format("a row of its box has {} bytes, but its swizzle spans {}.", row, span()),
        "Make the box narrower, and copy it more than once."};
  }
  if (fills_nan != 0 && !type().is_float())
    return Flaw{"it fills integers with NaN.", "Fill them with zeros."};
  return std::nullopt;
}

std::optional<TensorMap> TensorMap::in(std::span<const std::byte> bytes) {
  TensorMap map;
  if (bytes.size() < size_in_memory) return std::nullopt;
  std::memcpy(&map, bytes.data(), sizeof map);
  if (map.signature != own_signature || map.flaw()) return std::nullopt;
  return map;
}

}  // namespace dim3viz::sim
