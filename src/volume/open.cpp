#include "volume/open.h"

#include <fmt/format.h>

#include <array>

#include "launch/notation.h"
#include "volume/input.h"
#include "volume/nifti.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

Volume read_any(const fs::path& path, const std::optional<RawFormat>& raw, Progress& progress,
                std::uint64_t frame) {
  std::error_code error;
  const fs::file_status kind = status(path, error);
  if (error) throw std::runtime_error(error.message() + ". Check the path.");
  if (!is_regular_file(kind))
    throw std::runtime_error("it is a folder or a device. Name a volume file.");
  if (fs::is_empty(path)) throw std::runtime_error("it is empty. Copy or download it again.");
  if (raw) return read_raw(path, *raw, progress);

  const std::string name = folded(path.filename().string());
  const auto named = raw_format_in_name(path);
  if (named && name.ends_with(".raw")) return read_raw(path, *named, progress);
  if (const auto header = fs::path(path).replace_extension(".hdr");
      name.ends_with(".img") && exists(header)) {
    return read_any(header, raw, progress, frame);
  }

  std::array<std::byte, 4> start{};
  if (is_nifti(std::span(start).first(Input(path).read(start))))
    return read_nifti(path, progress, frame);
  if (name.ends_with(".nii") || name.ends_with(".nii.gz")) {
    throw std::runtime_error(
        "it does not start with a NIfTI header, so it is truncated or something else. Copy or "
        "download it again.");
  }
  if (named) return read_raw(path, *named, progress);
  throw UnknownFormat(
      fmt::format("it is not NIfTI, and its name gives no size. If its {} are raw voxels, give "
                  "their size and type, as in --raw 32,32,32:uint8.",
                  counted(file_size(path), "byte")));
}

}  // namespace

Volume open_volume(const fs::path& path, const std::optional<RawFormat>& raw, Progress& progress,
                   std::uint64_t frame) {
  const std::string prefix = fmt::format("Cannot open {}: ", path.string());
  try {
    return read_any(path, raw, progress, frame);
  } catch (const Cancelled&) {
    throw;
  } catch (const UnknownFormat& error) {
    throw UnknownFormat(prefix + error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(prefix + error.what());
  }
}

}  // namespace dim3viz
