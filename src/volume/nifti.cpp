#include "volume/nifti.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/text.h"
#include "volume/array.h"
#include "volume/filters.h"
#include "volume/header_text.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nifti_format = "NIfTI";

// Where each version keeps its fields, from nifti1.h and nifti2.h. Version 2 widens every integer
// and real below to 64 bits, except `datatype` (16 in both) and the form codes (16, then 32).
struct Version {
  std::int32_t header_bytes;
  std::size_t magic, datatype, dim, pixdim, vox_offset, scl_slope, qform_code, quatern, srow;
};
constexpr Version version_1{348, 344, 70, 40, 76, 108, 112, 252, 256, 280};
constexpr Version version_2{540, 4, 12, 16, 104, 168, 176, 344, 352, 400};

struct Datatype {
  std::int16_t code;
  VoxelType type;
  std::uint64_t channels = 1;
};
constexpr auto datatypes = std::to_array<Datatype>({{2, VoxelType::uint8},
                                                    {4, VoxelType::int16},
                                                    {8, VoxelType::int32},
                                                    {16, VoxelType::float32},
                                                    {64, VoxelType::float64},
                                                    {128, VoxelType::uint8, 3},
                                                    {256, VoxelType::int8},
                                                    {512, VoxelType::uint16},
                                                    {768, VoxelType::uint32},
                                                    {1024, VoxelType::int64},
                                                    {1280, VoxelType::uint64},
                                                    {2304, VoxelType::uint8, 4}});

bool declares(std::string_view start, const Version& version, bool swap) {
  return decoded<std::int32_t>(start, 0, swap) == version.header_bytes;
}

class Header {
 public:
  explicit Header(Input& input) {
    const std::string_view start = input.peek(4);
    wide_ = declares(start, version_2, false) || declares(start, version_2, true);
    at_ = wide_ ? version_2 : version_1;
    swap_ = declares(start, at_, true);
    bytes_ = input.header(static_cast<std::size_t>(at_.header_bytes));
  }

  /// NIfTI-1 without its signature is the older format, whose later fields mean other things.
  bool is_analyze() const { return magic(0) != 'n' || (magic(1) != '+' && magic(1) != 'i'); }
  bool detached() const { return is_analyze() || magic(1) == 'i'; }

  std::uint64_t data_offset() const {
    const double offset =
        wide_ ? static_cast<double>(integer(at_.vox_offset, 0)) : real(at_.vox_offset, 0);
    if (!(offset >= 0 && offset < 1e15))
      damaged(nifti_format, fmt::format("vox_offset is {}", offset));
    return static_cast<std::uint64_t>(offset);
  }

  Array array() const {
    const std::int64_t axes = integer(at_.dim, 0);
    if (axes < 1 || axes > 7) damaged(nifti_format, fmt::format("it declares {} dimensions", axes));
    Array array{
        .axes = {{datatype().channels, false}}, .type = datatype().type, .big_endian = swap_};
    for (int axis = 1; axis <= axes; ++axis) {
      const std::int64_t length = integer(at_.dim, axis);
      if (length < 1) damaged(nifti_format, fmt::format("dim[{}] is {}", axis, length));
      array.axes.push_back({static_cast<std::uint64_t>(length)});
    }
    return array;
  }

  void describe(Volume& volume) const {
    volume.orient(steps(), has(sform) || has(qform));
    // Colours are never scaled. In Analyze, SPM keeps its scale in the same place.
    if (datatype().channels == 1) volume.rescale(real(at_.scl_slope, 0), real(at_.scl_slope, 1));
    if (is_analyze())
      volume.add_note("Analyze 7.5 does not say which side is left, so it may be mirrored.");
  }

 private:
  template <class T>
  T field(std::size_t at, int index = 0) const {
    return decoded<T>(bytes_, at + static_cast<std::size_t>(index) * sizeof(T), swap_);
  }
  char magic(int index) const { return field<char>(at_.magic, index); }
  std::int64_t integer(std::size_t at, int index) const {
    return wide_ ? field<std::int64_t>(at, index) : field<std::int16_t>(at, index);
  }
  double real(std::size_t at, int index) const {
    return wide_ ? field<double>(at, index) : field<float>(at, index);
  }
  glm::dvec3 reals(std::size_t at, int first, int step) const {
    return {real(at, first), real(at, first + step), real(at, first + 2 * step)};
  }

  enum Form : std::uint8_t { qform, sform };
  bool has(Form form) const {
    return !is_analyze() && (wide_ ? field<std::int32_t>(at_.qform_code, form)
                                   : field<std::int16_t>(at_.qform_code, form)) > 0;
  }

  glm::dmat3 steps() const {
    if (has(sform)) {
      const glm::dmat3 affine(reals(at_.srow, 0, 4), reals(at_.srow, 1, 4), reals(at_.srow, 2, 4));
      if (std::isnormal(determinant(affine))) return affine;
    }
    glm::dmat3 steps(1);
    if (const glm::dvec3 v = reals(at_.quatern, 0, 1); has(qform) && std::isfinite(dot(v, v))) {
      steps = mat3_cast(normalize(glm::dquat(std::sqrt(std::max(0.0, 1 - dot(v, v))), v)));
      if (real(at_.pixdim, 0) < 0) steps[2] = -steps[2];
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (const double width = std::abs(real(at_.pixdim, axis + 1)); std::isnormal(width))
        steps[axis] *= width;
    }
    return steps;
  }

  const Datatype& datatype() const {
    const auto code = field<std::int16_t>(at_.datatype);
    const auto* found = std::ranges::find(datatypes, code, &Datatype::code);
    if (found != datatypes.end()) return *found;
    throw std::runtime_error(
        fmt::format("its voxels (NIfTI datatype {}) are not real numbers of 8 to 64 bits. Convert "
                    "complex, 1-bit or 128-bit data to float32.",
                    code));
  }

  std::string bytes_;
  Version at_ = version_1;
  bool wide_ = false;
  bool swap_ = false;
};

fs::path image_beside(fs::path header) {
  if (folded(header.extension().string()) == ".gz") header.replace_extension();
  for (const std::string extension : {".img", ".img.gz", ".IMG", ".IMG.GZ"}) {
    fs::path image = fs::path(header).replace_extension(extension);
    if (exists(image)) return image;
  }
  throw std::runtime_error(
      fmt::format("its voxels are in {}, which is missing. Put that file beside it.",
                  header.replace_extension(".img").filename().string()));
}

Input open_image(const fs::path& image, Progress& progress) {
  Input input(image, progress, "its data file " + image.filename().string());
  // By name, since the first two voxels may happen to spell gzip's signature.
  return folded(image.extension().string()) == ".gz" ? unpacked(std::move(input))
                                                     : std::move(input);
}

/// Voxels follow the header and its 4 bytes about extensions, which some writers leave out.
std::uint64_t unstated_offset(Input file, std::uint64_t header, std::uint64_t voxels,
                              std::uint64_t stated) {
  file.skip(header);
  const bool has_extensions = !file.starts_with(std::string_view("\0", 1));
  const std::uint64_t rest = file.skip(voxels + 5);
  if (rest == voxels) return header;
  if (has_extensions && rest > voxels + 4)
    damaged(nifti_format,
            fmt::format("vox_offset is {}, so it does not say where its extensions end", stated));
  return header + 4;
}

}  // namespace

bool is_nifti(std::string_view start) {
  return start.size() >= 4 &&
         (declares(start, version_1, false) || declares(start, version_1, true) ||
          declares(start, version_2, false) || declares(start, version_2, true));
}

Volume read_nifti(const fs::path& path, Progress& progress, std::uint64_t frame) {
  Input input = unpacked(Input(path, progress));
  const Header header(input);
  if (header.is_analyze() && folded(path.filename().string()).find(".hdr") == std::string::npos)
    damaged(nifti_format, "it has no signature");
  const Array array = header.array();
  Volume volume = plan_volume(array);
  header.describe(volume);
  if (header.detached()) input = open_image(image_beside(path), progress);
  std::uint64_t offset = header.data_offset();
  if (!header.detached() && offset < input.position() + 4)
    offset =
        unstated_offset(unpacked(Input(path, progress)), input.position(), array.bytes(), offset);
  input.skip(offset - input.position());
  if (input.position() < offset) input.finish(offset + array.bytes());
  read_array(input, array, frame, volume);
  return volume;
}

std::vector<fs::path> nifti_data_files(const fs::path& path, Progress& progress) {
  Input input = unpacked(Input(path, progress));
  if (!Header(input).detached()) return {};
  return {image_beside(path)};
}

}  // namespace dim3viz
