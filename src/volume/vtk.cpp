#include "volume/vtk.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "volume/array.h"
#include "volume/filters.h"
#include "volume/header_text.h"

namespace dim3viz {
namespace {

constexpr std::string_view vtk_format = "VTK";

using Words = std::vector<std::string>;

/// An array, as the line before it describes it.
struct Attribute {
  std::string type;
  std::uint64_t components = 1;
  std::uint64_t tuples = 0;
  bool is_scalars = false;
  bool is_colour = false;  ///< Bytes, which text files give as fractions of 1.
};

VoxelType voxel_type(const std::string& name) {
  if (name == "bit") return VoxelType::boolean;
  if (name == "char") return VoxelType::int8;
  if (name == "long") return VoxelType::int64;
  if (name == "unsigned_long") return VoxelType::uint64;
  if (name == "vtkidtype") return VoxelType::int32;
  std::string spelt = name.substr(name.starts_with("vtktype") ? 7 : 0);
  std::ranges::replace(spelt, '_', ' ');
  if (const auto type = find_voxel_type(spelt)) return *type;
  damaged(vtk_format, fmt::format("{} is not a type of number", excerpt(name)));
}

class Reader {
 public:
  Reader(const std::filesystem::path& path, Progress& progress)
      : input_(unpacked(Input(path, progress))) {
    input_.line();  // The version.
    input_.line();  // The title, which may be blank.
    const Words encoding = next_line();
    if (encoding != Words{"ascii"} && encoding != Words{"binary"})
      damaged(vtk_format, "its third line is not ASCII or BINARY, so it may be truncated");
    binary_ = encoding.front() == "binary";
  }

  /// Moves to the data of the first array that has a value for each voxel.
  std::optional<Attribute> find(bool only_scalars) {
    for (Words line; !(line = next_line()).empty();) {
      const auto attribute = interpret(line);
      if (!attribute) continue;
      if (tuples_ && attribute->tuples == tuples_ && (attribute->is_scalars || !only_scalars))
        return attribute;
      skip(*attribute);
    }
    return std::nullopt;
  }

  Volume read(const Attribute& attribute, std::uint64_t frame) {
    Array array{.axes = {{attribute.components, false}},
                .type = voxel_type(attribute.type),
                .big_endian = binary_};
    for (const std::uint64_t points : dimensions())
      array.axes.push_back({on_cells_ ? std::max<std::uint64_t>(points - 1, 1) : points});
    Volume volume = plan_volume(array);
    if (volume.voxel_count() != attribute.tuples) {
      damaged(vtk_format, fmt::format("it declares {} for {} voxels",
                                      counted(attribute.tuples, "value"), shape(volume.size)));
    }
    volume.orient(steps(), geometry_.has("DIRECTION"));
    if (!binary_) {
      input_ =
          from_text(std::move(input_), array.type, array.elements(), attribute.is_colour ? 255 : 1);
    } else if (attribute.type == "bit") {
      input_.expect(input_.position() + ceil_div<std::uint64_t>(array.elements(), 8));
      input_ = from_bits(std::move(input_));
    }
    read_array(input_, array, frame, volume);
    return volume;
  }

 private:
  /// The words of the next line that has any, in lower case.
  Words next_line() {
    while (const auto line = input_.line()) {
      if (Words found = words(folded(*line)); !found.empty() && !found.front().starts_with('#'))
        return found;
    }
    return {};
  }

  static const std::string& word(const Words& line, std::size_t i) {
    if (i < line.size()) return line[i];
    damaged(vtk_format, fmt::format("its {} line is truncated", excerpt(line.front())));
  }

  static std::uint64_t count(const Words& line, std::size_t i) {
    if (const auto value = to_number<std::uint64_t>(word(line, i))) return *value;
    damaged(vtk_format, fmt::format("{} in its {} line is not a count", excerpt(line[i]),
                                    excerpt(line.front())));
  }

  /// Returns the array that follows the line, if one does.
  std::optional<Attribute> interpret(const Words& line) {
    const std::string& key = line.front();
    if (key == "metadata") {
      while (!trimmed(input_.line().value_or("")).empty()) continue;
    } else if (field_arrays_ > 0) {
      --field_arrays_;
      if (key != "null_array") return Attribute{word(line, 3), count(line, 1), count(line, 2)};
    } else if (key == "field") {
      field_arrays_ = count(line, 2);
    } else if (key == "dataset") {
      require_structured_points(word(line, 1));
    } else if (key == "point_data" || key == "cell_data") {
      on_cells_ = key == "cell_data";
      tuples_ = count(line, 1);
    } else if (tuples_) {
      return attribute(line);
    } else {
      std::string values;
      for (std::size_t i = 1; i < line.size(); ++i) values += line[i] + " ";
      geometry_.add(key == "aspect_ratio" ? "spacing" : key, values);
    }
    return std::nullopt;
  }

  static void require_structured_points(const std::string& kind) {
    if (kind == "structured_points") return;
    throw std::runtime_error(fmt::format(
        "it is a VTK mesh ({}), not a volume. Resample it to structured points, as ParaView's "
        "Resample To Image does.",
        excerpt(kind)));
  }

  Attribute attribute(const Words& line) {
    const std::string& key = line.front();
    if (key == "scalars") {
      // The line that names the table is required, yet often left out.
      const std::string_view next = input_.peek(64).substr(0, 64);
      if (folded(next).starts_with("lookup_table")) next_line();
      return {word(line, 2), line.size() > 3 ? count(line, 3) : 1, *tuples_, true};
    }
    if (key == "color_scalars") return {"unsigned_char", count(line, 2), *tuples_, true, true};
    if (key == "lookup_table") return {"unsigned_char", 4 * count(line, 2), 1};
    if (key == "texture_coordinates") return {word(line, 3), count(line, 2), *tuples_};
    if (key == "vectors" || key == "normals") return {word(line, 2), 3, *tuples_};
    if (key == "tensors") return {word(line, 2), 9, *tuples_};
    if (key == "tensors6") return {word(line, 2), 6, *tuples_};
    if (key == "global_ids" || key == "pedigree_ids" || key == "edge_flags")
      return {word(line, 2), 1, *tuples_};
    damaged(vtk_format, fmt::format("{} is not a kind of array", excerpt(key)));
  }

  void skip(const Attribute& attribute) {
    const Count declared = Count{attribute.components} * attribute.tuples;
    if (declared >= Count{1} << 56U) damaged(vtk_format, "an array is longer than any file");
    const auto values = static_cast<std::uint64_t>(declared);
    const bool strings = attribute.type.ends_with("string");
    if (binary_ && !strings) {
      input_.finish(input_.position() + (attribute.type == "bit"
                                             ? ceil_div<std::uint64_t>(values, 8)
                                             : values * size_of(voxel_type(attribute.type))));
      return;
    }
    for (std::uint64_t i = 0; i < values; ++i) {
      if (!(strings ? skip_string() : !next_word(input_).empty()))
        truncated("it", counted(values, "value"), i);
    }
  }

  /// In binary, the top two bits of the first byte say how many bytes hold the length.
  bool skip_string() {
    if (!binary_) return input_.line().has_value();
    const auto first = static_cast<unsigned char>(input_.header(1).front());
    std::uint64_t length = first & 63U;
    for (const char byte : input_.header((8U >> (first >> 6U)) - 1))
      length = length << 8U | static_cast<unsigned char>(byte);
    return input_.skip(length) == length;
  }

  std::vector<std::uint64_t> dimensions() const {
    if (!geometry_.has("EXTENT")) {
      const auto lengths = geometry_.integers("DIMENSIONS", 3, 1);
      return {lengths.begin(), lengths.end()};
    }
    const auto ends = geometry_.integers("EXTENT", 6, INT32_MIN);
    std::vector<std::uint64_t> lengths;
    for (std::size_t i = 0; i < 6; i += 2) {
      if (ends[i + 1] < ends[i]) geometry_.refuse("EXTENT", "three rising pairs");
      lengths.push_back(static_cast<std::uint64_t>(ends[i + 1] - ends[i] + 1));
    }
    return lengths;
  }

  glm::dmat3 steps() const {
    glm::dmat3 steps(1);
    if (geometry_.has("DIRECTION")) {
      for (int i = 0; const double value : geometry_.reals("DIRECTION", 9)) {
        steps[i % 3][i / 3] = value;
        ++i;
      }
    }
    if (geometry_.has("SPACING")) {
      for (int axis = 0; const double value : geometry_.reals("SPACING", 3)) steps[axis++] *= value;
    }
    return steps;
  }

  Input input_;
  bool binary_ = false;
  Fields geometry_{vtk_format};
  bool on_cells_ = false;
  std::optional<std::uint64_t> tuples_;  ///< Of the POINT_DATA or CELL_DATA being read.
  std::uint64_t field_arrays_ = 0;       ///< Still to come in the current FIELD.
};

}  // namespace

Volume read_vtk(const std::filesystem::path& path, Progress& progress, std::uint64_t frame) {
  for (const bool only_scalars : {true, false}) {
    Reader reader(path, progress);
    if (const auto attribute = reader.find(only_scalars)) return reader.read(*attribute, frame);
  }
  throw std::runtime_error(
      "it has no POINT_DATA or CELL_DATA, so it may be truncated. Export it again with its "
      "values.");
}

}  // namespace dim3viz
