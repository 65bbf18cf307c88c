#include "volume/nrrd.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "base/numbers.h"
#include "base/text.h"
#include "volume/data_files.h"
#include "volume/filters.h"
#include "volume/units.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nrrd_format = "NRRD";

bool among(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::count(list, word) > 0;
}

/// Up to the blank line before the voxels, or to a list of files.
Fields read_nrrd_fields(Input& input) {
  const std::string magic = folded(input.line().value_or(""));
  if (!among(magic, {"nrrd00.01", "nrrd0001", "nrrd0002", "nrrd0003", "nrrd0004", "nrrd0005"}))
    damaged(nrrd_format,
            fmt::format("it starts with {}, not NRRD0001 to NRRD0005", excerpt(magic)));
  Fields fields(nrrd_format);
  while (const auto line = input.line()) {
    const std::string_view text = trimmed(*line);
    if (text.empty()) break;
    const auto colon = text.find(':');
    if (text.starts_with('#') ||
        (colon != std::string_view::npos && text.find(":=") < text.find(": ")))
      continue;
    if (colon == std::string_view::npos) {
      damaged(nrrd_format,
              fmt::format("the line {} is not a field, and no blank line comes before it",
                          excerpt(text)));
    }
    fields.add(text.substr(0, colon), text.substr(colon + 1));
    if (among(folded(text.substr(0, colon)), {"data file", "datafile"})) {
      const auto value = words(text.substr(colon + 1));
      if (!value.empty() && folded(value.front()) == "list") break;
    }
  }
  return fields;
}

VoxelType read_nrrd_type(const Fields& fields) {
  const std::string name = folded(fields.text("type"));
  if (among(name, {"short int", "signed short", "signed short int"})) return VoxelType::int16;
  if (name == "unsigned short int") return VoxelType::uint16;
  if (name == "signed int") return VoxelType::int32;
  if (among(name,
            {"longlong", "long long", "long long int", "signed long long", "signed long long int"}))
    return VoxelType::int64;
  if (among(name, {"ulonglong", "unsigned long long", "unsigned long long int"}))
    return VoxelType::uint64;
  if (const auto type = find_voxel_type(name)) return *type;
  if (name == "block") {
    throw std::runtime_error("its voxels are opaque blocks, not numbers. Convert them to numbers.");
  }
  fields.refuse("type", "a type such as uint8, short or float");
}

enum class Encoding : std::uint8_t { raw, text, hex, gzip };

Encoding read_encoding(const Fields& fields) {
  const std::string name = folded(fields.text("encoding"));
  if (name == "raw") return Encoding::raw;
  if (among(name, {"txt", "text", "ascii"})) return Encoding::text;
  if (name == "hex") return Encoding::hex;
  if (among(name, {"gz", "gzip"})) return Encoding::gzip;
  if (among(name, {"bz2", "bzip2"})) {
    throw std::runtime_error(
        "its voxels are compressed with bzip2, which dim3viz does not read. Save it with gzip, as "
        "`unu save -f nrrd -e gzip` does.");
  }
  fields.refuse("encoding", "raw, ascii, hex or gzip");
}

bool is_big_endian(const Fields& fields) {
  const std::string name = folded(fields.text("endian"));
  if (!among(name, {"big", "little"})) fields.refuse("endian", "big or little");
  return name == "big";
}

/// The signs that take the file's space to ours.
glm::dvec3 space_signs(const Fields& fields) {
  const std::string name = fields.has("space") ? folded(fields.text("space")) : "";
  for (const char* lps : {"lps", "left-posterior", "left posterior", "scanner-xyz"}) {
    if (name.starts_with(lps)) return from_lps;
  }
  for (const char* left_handed : {"las", "left-anterior", "left anterior", "3d-left"}) {
    if (name.starts_with(left_handed)) return {-1, 1, 1};
  }
  return glm::dvec3(1);
}

/// For each axis, the step in space between its samples. It is zero for `none` and for time.
std::vector<glm::dvec3> read_nrrd_directions(const Fields& fields, std::size_t axes) {
  const auto refuse = [&] {
    fields.refuse("space directions",
                  fmt::format("{}, each like (1,0,0) or none", counted(axes, "vector")));
  };
  std::string text = folded(fields.text("space directions"));
  std::erase_if(text, is_space);
  std::vector<glm::dvec3> steps;
  for (std::string_view rest = text; !rest.empty();) {
    const bool none = rest.starts_with("none");
    const auto end = none ? 3 : rest.find(')');
    if (steps.size() == axes || end == std::string_view::npos || (!none && rest.front() != '('))
      refuse();
    glm::dvec3& step = steps.emplace_back(0);
    for (int i = 0; const std::string& word : words(rest.substr(0, none ? 0 : end), "(,")) {
      const auto value = to_number<double>(word);
      if (!value) refuse();
      if (i < 3) step[i++] = std::isfinite(*value) ? *value : 0;
    }
    step *= space_signs(fields);
    rest.remove_prefix(end + 1);
  }
  if (steps.size() != axes) refuse();
  return steps;
}

/// From `spacings`, or from the positions of the two ends. NaN where neither says.
std::vector<double> read_spacings(const Fields& fields, const std::vector<Axis>& axes) {
  const auto optional = [&](std::string_view name) {
    return fields.has(name) ? fields.reals(name, axes.size())
                            : std::vector<double>(axes.size(), NAN);
  };
  auto spacings = optional("spacings");
  const auto low = optional("axis mins"), high = optional("axis maxs");
  const char* centring = fields.has("centers") ? "centers" : "centerings";
  auto centres = words(fields.has(centring) ? folded(fields.text(centring)) : "");
  centres.resize(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::uint64_t gaps = axes[i].length - (centres[i] == "node" ? 1 : 0);
    if (std::isnan(spacings[i]) && gaps > 0)
      spacings[i] = (high[i] - low[i]) / static_cast<double>(gaps);
  }
  return spacings;
}

/// Each is in quotes, and may be empty. There are `count`, with empty ones for any that are
/// missing.
std::vector<std::string> read_units(const Fields& fields, std::string_view name,
                                    std::size_t count) {
  std::istringstream text(fields.has(name) ? fields.text(name) : "");
  std::vector<std::string> units(count);
  for (std::string& unit : units) text >> std::quoted(unit);
  return units;
}

/// Marks the axes that are not spatial, and returns the steps along the others.
glm::dmat3 read_geometry(const Fields& fields, std::vector<Axis>& axes, std::string& note) {
  const bool oriented = fields.has("space directions");
  const auto directions =
      oriented ? read_nrrd_directions(fields, axes.size()) : std::vector<glm::dvec3>();
  const auto spacings = read_spacings(fields, axes);
  const auto measured = std::ranges::count_if(spacings, [](double s) { return !std::isnan(s); });
  auto kinds = words(fields.has("kinds") ? folded(fields.text("kinds")) : "");
  kinds.resize(axes.size(), "none");
  const auto units =
      read_units(fields, oriented ? "space units" : "units", std::max<std::size_t>(axes.size(), 3));
  std::array<std::string, 3> spatial_units;
  if (oriented) std::copy_n(units.begin(), 3, spatial_units.begin());
  glm::dmat3 steps(0);
  int spatial = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].spatial = oriented ? directions[i] != glm::dvec3(0)
                               : among(kinds[i], {"domain", "space", "none", "???"}) &&
                                     !is_unit_of_time(units[i]) &&
                                     (measured < 3 || !std::isnan(spacings[i]));
    if (!axes[i].spatial || spatial == 3) continue;
    if (oriented) {
      steps[spatial] = directions[i];
    } else {
      steps[spatial][spatial] = std::isnormal(spacings[i]) ? spacings[i] : 1;
      if (std::isnormal(spacings[i]))
        spatial_units.at(static_cast<std::size_t>(spatial)) = units[i];
    }
    ++spatial;
  }
  // With no axis in space, the array itself is the only thing to show.
  if (spatial == 0) {
    for (Axis& axis : axes) axis.spatial = true;
  }
  const CommonUnit common = common_unit(spatial_units);
  for (int axis = 0; axis < 3; ++axis) steps[axis] *= common.factors;
  note = common.note;
  return steps;
}

/// Lines are skipped in the file as stored, and bytes after inflating.
Input decode_nrrd(const Fields& fields, VoxelType type, const DataFiles::Opener& open,
                  std::uint64_t elements) {
  const Encoding encoding = read_encoding(fields);
  const bool binary = encoding == Encoding::raw || encoding == Encoding::gzip;
  const auto after_lines = [&] {
    Input input = open();
    for (auto left = fields.integer_or("line skip", 0, 0); left > 0 && input.line();) --left;
    return encoding == Encoding::gzip ? inflated(std::move(input)) : std::move(input);
  };
  Input input = after_skip(after_lines, fields.integer_or("byte skip", 0, binary ? -1 : 0),
                           elements * size_of(type));
  if (encoding == Encoding::text) return from_text(std::move(input), type, elements);
  return encoding == Encoding::hex ? from_hex(std::move(input)) : std::move(input);
}

}  // namespace

Volume read_nrrd(const fs::path& path, Progress& progress, std::uint64_t frame) {
  Input header = unpacked(Input(path, progress));
  const Fields fields = read_nrrd_fields(header);
  Array array{.type = read_nrrd_type(fields)};
  const auto axes = static_cast<std::size_t>(fields.integers("dimension", 1, 1).front());
  for (const auto length : fields.integers("sizes", axes, 1))
    array.axes.push_back({static_cast<std::uint64_t>(length)});
  if (read_encoding(fields) != Encoding::text && size_of(array.type) > 1)
    array.big_endian = is_big_endian(fields);
  std::string note;
  const glm::dmat3 steps = read_geometry(fields, array.axes, note);
  Volume volume = plan_volume(array);
  volume.note = note;
  volume.orient(steps, fields.has("space directions") && fields.has("space"));

  const auto decoder = [&](const DataFiles::Opener& open, std::uint64_t elements) {
    return decode_nrrd(fields, array.type, open, elements);
  };
  Input data = fields.has("data file")
                   ? DataFiles(fields, "data file", header, path).join(array, decoder, progress)
                   : decoder(rest_of(header, path), array.elements());
  read_array(data, array, frame, volume);
  return volume;
}

std::vector<fs::path> nrrd_data_files(const fs::path& path, Progress& progress) {
  Input header = unpacked(Input(path, progress));
  const Fields fields = read_nrrd_fields(header);
  if (!fields.has("data file")) return {};
  return DataFiles(fields, "data file", header, path).paths(progress);
}

}  // namespace dim3viz
