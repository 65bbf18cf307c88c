#include "volume/npy.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "volume/array.h"
#include "volume/filters.h"
#include "volume/header_text.h"

namespace dim3viz {
namespace {

constexpr std::string_view npy_format = "NumPy";

/// The Python dictionary that describes the array.
std::string read_dictionary(Input& input) {
  const int version = static_cast<unsigned char>(input.header(8)[6]);
  if (version < 1 || version > 3)
    damaged(npy_format, fmt::format("its version is {}, not 1 to 3", version));
  const std::string field = input.header(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, field.data(), field.size());
  std::string text = input.header(length);
  std::erase_if(text, is_space);
  std::ranges::replace(text, '"', '\'');
  return text;
}

/// What follows the key, to the end of the dictionary.
std::string_view after(std::string_view dictionary, std::string_view key) {
  const std::string label = fmt::format("'{}':", key);
  const auto at = dictionary.find(label);
  if (at == std::string_view::npos) damaged(npy_format, fmt::format("it has no '{}'", key));
  return dictionary.substr(at + label.size());
}

/// From a description such as `'<f4'`.
void read_type(std::string_view text, Array& array) {
  std::optional<VoxelType> type;
  if (text.starts_with('\'')) {
    text = text.substr(1, text.find('\'', 1) - 1);
    array.big_endian = text.starts_with('>');
    const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
    if (code == "b1" || code == "?") {
      type = VoxelType::boolean;
    } else if (code.size() == 2) {
      type = find_voxel_type(fmt::format("{}{}", code[0], (code[1] - '0') * 8));
      // Our names ignore case, but to NumPy `U` is text.
      if (code[0] == 'U') type.reset();
    }
  }
  if (!type) {
    throw std::runtime_error(fmt::format(
        "its elements ({}) are not real numbers of up to 64 bits. Save one field, the magnitude, "
        "or array.astype('float32').",
        excerpt(text.substr(0, text.find(",'fortran")))));
  }
  array.type = *type;
}

std::vector<Axis> read_shape(std::string_view text) {
  const auto end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos)
    damaged(npy_format, "its shape is not a tuple");
  std::vector<Axis> axes;
  // Python 2 wrote long integers as 60L.
  for (const std::string& word : words(text.substr(0, end), "(,L")) {
    const auto length = to_number<std::uint64_t>(word);
    if (!length) damaged(npy_format, fmt::format("its shape has {}", excerpt(word)));
    axes.push_back({*length});
  }
  std::ranges::reverse(axes);
  return axes;
}

}  // namespace

Volume read_npy(const std::filesystem::path& path, Progress& progress, std::uint64_t frame) {
  Input input = unpacked(Input(path, progress));
  const std::string dictionary = read_dictionary(input);
  Array array;
  read_type(after(dictionary, "descr"), array);
  array.axes = read_shape(after(dictionary, "shape"));
  const std::string_view order = after(dictionary, "fortran_order");
  array.reversed = order.starts_with("True");
  if (!array.reversed && !order.starts_with("False"))
    damaged(npy_format, "its order is not True or False");
  Volume volume = plan_volume(array);
  read_array(input, array, frame, volume);
  return volume;
}

}  // namespace dim3viz
