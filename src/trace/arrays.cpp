#include "trace/arrays.h"

#include <fmt/format.h>
#include <cstring>
#include "sim/floats.h"

namespace dim3viz {
namespace {

TracedArray shared_array(const ptx::Kernel& kernel, const sim::Region& region, unsigned index) {
  const auto declared = std::ranges::find(kernel.shared, region.name, &ptx::Input::name);
  // Without debugging information, its words are all that is known.
  TracedArray array{.name = region.name, .element = {"word", 4}, .region = index, .shared = true};
  if (declared != kernel.shared.end()) array.element = declared->element;
  array.size.x = ceil_div(region.size, array.element.size);
  return array;
}

/// `[4][8][16]` is 16 x 8 x 4.
void take_shape(TracedArray& array, const std::vector<std::uint64_t>& extents) {
  if (extents.size() < 2) return;
  const std::uint64_t x = extents.back(), y = extents[extents.size() - 2];
  if (x * y != 0 && array.count() % (x * y) == 0) array.size = {x, y, array.count() / (x * y)};
}

}  // namespace

std::optional<double> TracedArray::value_in(std::span<const std::byte> bytes, std::uint64_t offset,
                                            std::uint64_t index) const {
  if (element.components.empty()) return std::nullopt;
  const auto [place, type] = element.components.front();
  const std::uint64_t start = index * element.size + place;
  if (start < offset || start + type.size > offset + bytes.size()) return std::nullopt;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[start - offset], type.size);
  if (type.is_float()) return sim::decode(bits, type);
  if (type.kind != ptx::Type::signed_int) return static_cast<double>(bits);
  return static_cast<double>(static_cast<std::int64_t>(sim::extended(bits, type.size, true)));
}

TracedArrays::TracedArrays(const ptx::Kernel& kernel, const DeviceState& state)
    : by_region_(state.device.memory.regions().size()) {
  for (const Buffer& buffer : state.buffers) {
    const ptx::Input& input = buffer.input;
    arrays_.push_back(
        {input.name, input.element, buffer.size, buffer.region, false, input.read_only});
    take_shape(arrays_.back(), input.extents);
  }
  for (unsigned i = 0; i < by_region_.size(); ++i) {
    const sim::Region& region = state.device.memory.regions()[i];
    if (region.space != sim::Space::shared || region.role == sim::Region::reserved_shared ||
        region.size == 0)
      continue;
    arrays_.push_back(shared_array(kernel, region, i));
    const auto declared = std::ranges::find(kernel.shared, region.name, &ptx::Input::name);
    if (declared != kernel.shared.end()) take_shape(arrays_.back(), declared->extents);
  }
  for (unsigned i = 0; i < arrays_.size(); ++i) {
    if (!by_region_[arrays_[i].region]) by_region_[arrays_[i].region] = i;
  }
}

}  // namespace dim3viz
