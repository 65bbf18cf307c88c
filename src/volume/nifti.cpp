#include "volume/nifti.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <string_view>

#include "volume/input.h"

namespace dim3viz {
namespace {

// Where each version keeps its fields, from nifti1.h and nifti2.h. Version 2 widens every integer
// and real below to 64 bits, except `datatype` (16 in both) and `sform_code` (16, then 32).
struct Version {
  std::int32_t header_bytes;
  std::size_t magic, datatype, dim, pixdim, vox_offset, scl_slope, sform_code, srow;
};
constexpr Version version_1{348, 344, 70, 40, 76, 108, 112, 254, 280};
constexpr Version version_2{540, 4, 12, 16, 104, 168, 176, 348, 400};

template <class T>
T decode(std::span<const std::byte> bytes, std::size_t at, bool swap) {
  std::array<std::byte, sizeof(T)> raw{};
  std::ranges::copy(bytes.subspan(at, sizeof(T)), raw.begin());
  if (swap) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

bool declares(std::span<const std::byte> start, const Version& version, bool swap) {
  return decode<std::int32_t>(start, 0, swap) == version.header_bytes;
}

[[noreturn]] void damaged(std::string_view what) {
  throw std::runtime_error(fmt::format("its NIfTI header is damaged: {}. Export it again.", what));
}

class Header {
 public:
  explicit Header(Input& input) : bytes_(static_cast<std::size_t>(version_2.header_bytes)) {
    input.read(std::span(bytes_).first(4));
    wide_ = declares(bytes_, version_2, false) || declares(bytes_, version_2, true);
    at_ = wide_ ? version_2 : version_1;
    swap_ = declares(bytes_, at_, true);
    bytes_.resize(static_cast<std::size_t>(at_.header_bytes));
    input.read(std::span(bytes_).subspan(4));
    if (input.position() < bytes_.size()) {
      throw std::runtime_error(fmt::format(
          "it is truncated: expected a header of {} bytes, found {}. Copy or download it again.",
          bytes_.size(), input.position()));
    }
    if (magic(0) != 'n' || (magic(1) != '+' && magic(1) != 'i')) {
      throw std::runtime_error(
          "it has no NIfTI signature, so it may be Analyze 7.5. Convert it to NIfTI.");
    }
  }

  bool swapped() const { return swap_; }
  bool detached() const { return magic(1) == 'i'; }

  std::uint64_t data_offset() const {
    const double offset =
        wide_ ? static_cast<double>(integer(at_.vox_offset, 0)) : real(at_.vox_offset, 0);
    if (!(offset >= 0 && offset < 1e15)) damaged(fmt::format("vox_offset is {}", offset));
    // In a single file, a smaller offset means "after the header and its 4 extension bytes".
    return std::max<std::uint64_t>(static_cast<std::uint64_t>(offset),
                                   detached() ? 0 : bytes_.size() + 4);
  }

  Volume plan() const {
    const std::int64_t axes = integer(at_.dim, 0);
    if (axes < 1 || axes > 7) damaged(fmt::format("it declares {} dimensions", axes));
    Size3 size{1};
    Count frames = 1;
    for (int axis = 0; axis < axes; ++axis) {
      const std::int64_t length = integer(at_.dim, axis + 1);
      if (length < 1) damaged(fmt::format("dim[{}] is {}", axis + 1, length));
      if (axis < 3) {
        size[axis] = static_cast<std::uint64_t>(length);
      } else {
        frames *= static_cast<std::uint64_t>(length);
        if (frames > 0xffffffff) damaged("it declares over 2^32 frames");
      }
    }
    Volume volume = plan_volume(size, type());
    volume.frames = static_cast<std::uint64_t>(frames);
    for (int axis = 0; axis < 3; ++axis) volume.spacing[axis] = spacing(axis);
    volume.directions = directions();
    // A slope of 0 means no scaling, and many writers put NaN there for the same.
    if (const double slope = real(at_.scl_slope, 0); std::isfinite(slope) && slope != 0) {
      const double intercept = real(at_.scl_slope, 1);
      volume.slope = slope;
      volume.intercept = std::isfinite(intercept) ? intercept : 0;
    }
    return volume;
  }

 private:
  template <class T>
  T field(std::size_t at, int index = 0) const {
    return decode<T>(bytes_, at + static_cast<std::size_t>(index) * sizeof(T), swap_);
  }
  char magic(int index) const { return field<char>(at_.magic, index); }
  std::int64_t integer(std::size_t at, int index) const {
    return wide_ ? field<std::int64_t>(at, index) : field<std::int16_t>(at, index);
  }
  double real(std::size_t at, int index) const {
    return wide_ ? field<double>(at, index) : field<float>(at, index);
  }

  double spacing(int axis) const {
    const int sform =
        wide_ ? field<std::int32_t>(at_.sform_code) : field<std::int16_t>(at_.sform_code);
    const double column =
        std::hypot(real(at_.srow, axis), real(at_.srow, axis + 4), real(at_.srow, axis + 8));
    if (sform > 0 && std::isnormal(column)) return column;
    const double width = std::abs(real(at_.pixdim, axis + 1));
    return std::isnormal(width) ? width : 1;
  }

  int code(int which) const {
    return wide_ ? field<std::int32_t>(at_.sform_code - 4, which)
                 : field<std::int16_t>(at_.sform_code - 2, which);
  }

  glm::dmat3 directions() const {
    glm::dmat3 axes(1);
    if (code(1) > 0) {
      for (int i = 0; i < 3; ++i)
        axes[i] =
            normalize(glm::dvec3(real(at_.srow, i), real(at_.srow, i + 4), real(at_.srow, i + 8)));
    } else if (code(0) > 0) {
      const std::size_t at = at_.srow - (wide_ ? 48 : 24);
      const glm::dvec3 v(real(at, 0), real(at, 1), real(at, 2));
      axes = mat3_cast(normalize(glm::dquat(std::sqrt(std::max(0.0, 1 - dot(v, v))), v)));
      if (real(at_.pixdim, 0) < 0) axes[2] = -axes[2];
    }
    return std::abs(determinant(axes)) > 1e-3 ? axes : glm::dmat3(1);
  }

  VoxelType type() const {
    switch (const auto code = field<std::int16_t>(at_.datatype)) {
      case 2:
        return VoxelType::uint8;
      case 4:
        return VoxelType::int16;
      case 8:
        return VoxelType::int32;
      case 16:
        return VoxelType::float32;
      case 64:
        return VoxelType::float64;
      case 256:
        return VoxelType::int8;
      case 512:
        return VoxelType::uint16;
      case 768:
        return VoxelType::uint32;
      case 1024:
        return VoxelType::int64;
      case 1280:
        return VoxelType::uint64;
      default:
        throw std::runtime_error(
            fmt::format("its voxels (NIfTI datatype {}) are not plain numbers. Convert colour, "
                        "complex or 1-bit data to one of {}.",
                        code, voxel_type_names()));
    }
  }

  std::vector<std::byte> bytes_;
  Version at_ = version_1;
  bool wide_ = false;
  bool swap_ = false;
};

std::filesystem::path image_beside(std::filesystem::path header) {
  if (header.extension() == ".gz") header.replace_extension();
  for (const char* extension : {".img", ".img.gz", ".IMG"}) {
    if (auto image = std::filesystem::path(header).replace_extension(extension); exists(image))
      return image;
  }
  throw std::runtime_error(
      fmt::format("its voxels are in {}, which is missing. Put that file beside it.",
                  header.replace_extension(".img").filename().string()));
}

}  // namespace

bool is_nifti(std::span<const std::byte> start) {
  return start.size() >= 4 &&
         (declares(start, version_1, false) || declares(start, version_1, true) ||
          declares(start, version_2, false) || declares(start, version_2, true));
}

Volume read_nifti(const std::filesystem::path& path, Progress& progress, std::uint64_t frame) {
  Input input(path);
  const Header header(input);
  Volume volume = header.plan();
  if (header.detached()) input = Input(image_beside(path));
  input.read_voxels(volume, header.data_offset(), progress, frame);
  if (header.swapped()) {
    const auto width = static_cast<std::ptrdiff_t>(size_of(volume.type));
    for (auto voxel = volume.bytes.begin(); voxel != volume.bytes.end(); voxel += width) {
      std::reverse(voxel, voxel + width);
    }
  }
  return volume;
}

}  // namespace dim3viz
