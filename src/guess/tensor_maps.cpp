#include "guess/tensor_maps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// By `TensorMap::Number`.
constexpr auto number_names =
    std::to_array<std::string_view>({"uchar", "ushort", "uint", "int", "ulong", "long", "half",
                                     "float", "double", "bfloat16", "float", "float", "float"});

/// False if the word is no option.
bool apply_map_option(const std::string& word, sim::TensorMap& map, std::optional<Dim3>& box) {
  if (word.starts_with("box=")) {
    box = parse_dim3(word.substr(4));
    map.axes = static_cast<std::uint8_t>(
        1 + std::ranges::count_if(word.substr(4), [](char c) { return c == 'x' || c == ','; }));
  } else if (word.starts_with("swizzle=")) {
    constexpr std::array<std::string_view, 4> modes{"none", "32", "64", "128"};
    const auto* mode = std::ranges::find(
        modes, word.substr(8, word.ends_with('b') ? word.size() - 9 : word.size()));
    if (mode == modes.end())
      throw std::invalid_argument("There is no such swizzle. Use none, 32, 64 or 128.");
    map.swizzle = static_cast<std::uint8_t>(mode - modes.begin());
  } else if (const auto* name = std::ranges::find(number_names, word); name != number_names.end()) {
    map.number = static_cast<sim::TensorMap::Number>(name - number_names.begin());
  } else {
    return false;
  }
  return true;
}

}  // namespace

ptx::Element element_of(const sim::TensorMap& map) {
  return {std::string(number_names[map.number]), map.type().size, {{0, map.type()}}};
}

void load_tensor_map(DeviceState& state, const Argument& argument, std::span<std::byte> parameter,
                     const std::function<void(const Argument&)>& load) {
  Argument plain = argument;
  sim::TensorMap map;
  std::optional<Dim3> box;
  for (std::size_t colon = 0;
       (colon = plain.value.rfind(':')) != std::string::npos &&
       apply_map_option(folded(trimmed(plain.value.substr(colon + 1))), map, box);)
    plain.value.erase(colon);
  if (!box || plain.value.find_first_of("&+") != std::string::npos ||
      parameter.size() < sim::TensorMap::size_in_memory) {
    throw std::invalid_argument(fmt::format(
        "Host code makes a tensor map, so it cannot be guessed. Describe it, as in --arg "
        "{}=128x64:random:half:box=64x32:swizzle=128, or use `dim3viz run`.",
        argument.input.name));
  }
  plain.input.element = element_of(map);
  load(plain);

  const Buffer& buffer = state.buffers.back();
  map.address = sim::address::of_region(buffer.region);
  for (int axis = 0; axis < 3; ++axis) {
    map.sizes[std::min(axis, map.axes - 1)] *= buffer.size[axis];
    map.box[axis] = static_cast<std::uint16_t>(std::min((*box)[axis], 0xffffU));
  }
  map.strides = {map.sizes[0] * map.type().size, map.sizes[0] * map.sizes[1] * map.type().size};
  if (const auto flaw = map.flaw())
    throw std::invalid_argument(
        fmt::format("CUDA refuses such a tensor map, since {} {}", flaw->first, flaw->second));
  std::memcpy(parameter.data(), &map, sizeof map);
}

}  // namespace dim3viz
