#include "volume/open.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "volume/dicom.h"
#include "volume/filters.h"
#include "volume/folder.h"
#include "volume/foreign.h"
#include "volume/metaimage.h"
#include "volume/mrc.h"
#include "volume/nifti.h"
#include "volume/npy.h"
#include "volume/nrrd.h"
#include "volume/tiff.h"
#include "volume/vtk.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  std::vector<std::string_view> extensions;
  bool (*recognises)(std::string_view start);
  Volume (*read)(const fs::path&, Progress&, std::uint64_t frame);
  bool may_be_gzipped = true;
  std::vector<fs::path> (*data_files)(const fs::path&, Progress&) = nullptr;
};

std::string as_text(std::string_view start) {
  return folded(start.substr(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

/// It has no signature, but it starts with text and soon has one of these.
bool is_metaimage(std::string_view start) {
  const std::string text = as_text(start.substr(0, start.find('\0')));
  return std::ranges::any_of(words(text, "=:"),
                             [](const std::string& word) {
                               return word == "ndims" || word == "objecttype" || word == "dimsize";
                             }) &&
         text.find('=') != std::string::npos;
}

const std::vector<Format>& formats() {
  using Start = std::string_view;
  static const std::vector<Format> list{
      // A map's first word is its width, which can be the number that starts a NIfTI file.
      {"MRC", {".mrc", ".mrcs", ".ccp4"}, is_mrc, read_mrc},
      // DICOM's preamble may hold anything, even a TIFF header.
      {"DICOM", {".dcm", ".dicom", ".ima"}, is_dicom, read_dicom, false},
      {"NIfTI", {".nii", ".hdr"}, is_nifti, read_nifti, true, nifti_data_files},
      {"NRRD",
       {".nrrd", ".nhdr"},
       [](Start s) { return as_text(s).starts_with("nrrd00"); },
       read_nrrd,
       true,
       nrrd_data_files},
      {"VTK", {".vtk"}, [](Start s) { return as_text(s).starts_with("# vtk datafile"); }, read_vtk},
      {"NumPy", {".npy"}, [](Start s) { return s.starts_with("\x93NUMPY"); }, read_npy},
      {"TIFF", {".tif", ".tiff"}, is_tiff, read_tiff, false},
      {"MetaImage", {".mha", ".mhd"}, is_metaimage, read_metaimage, true, metaimage_data_files},
  };
  return list;
}

/// In lower case, and from before any `.gz`.
std::string extension_of(const fs::path& path) {
  const fs::path name = folded(path.filename().string());
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

/// The header that describes a data file: it has the same stem, and names the file unless it is
/// NIfTI's.
std::optional<fs::path> header_beside(const fs::path& path, Progress& progress) {
  const std::string extension = extension_of(path);
  const fs::path stem =
      folded(path.extension().string()) == ".gz" ? path.parent_path() / path.stem() : path;
  for (const char* ending : {".mhd", ".nhdr", ".MHD", ".NHDR", ".hdr", ".hdr.gz", ".HDR"}) {
    fs::path header = fs::path(stem).replace_extension(ending);
    if (std::error_code ignored; header == path || !is_regular_file(header, ignored)) continue;
    Input input(header, progress, "its header " + header.filename().string());
    if (extension_of(header) == ".hdr"
            ? extension == ".img"
            : input.peek().find(path.filename().string()) != std::string_view::npos) {
      return header;
    }
  }
  return std::nullopt;
}

Volume read_folder(const fs::path& folder, Progress& progress, std::uint64_t frame) {
  // A DICOMDIR marks the top of a disc, whose images lie in subfolders.
  const bool disc = exists(folder / "DICOMDIR") || exists(folder / "dicomdir");
  auto files = files_in(folder, disc ? Subfolders::yes : Subfolders::no, progress);
  const auto dicom = dicom_among(files, progress);
  std::erase_if(files, [](const fs::path& file) {
    const std::string extension = folded(file.extension().string());
    return extension != ".tif" && extension != ".tiff";
  });
  if (!dicom.empty() && dicom.size() >= files.size())
    return read_dicom_files(dicom, progress, frame);
  if (!files.empty()) return read_tiff_files(files, progress, frame);
  throw std::runtime_error(
      "it is a folder with no DICOM or TIFF files. Name a volume file, or the folder that holds "
      "the slices.");
}

/// The format that the contents show, if any. Throws if the contents or the name show that it is
/// no volume.
const Format* recognise(const fs::path& path, Progress& progress) {
  const std::string extension = extension_of(path);
  Input input(path, progress);
  // Voxels can spell gzip's first two bytes, but seldom its third as well.
  const bool gzipped = input.starts_with("\x1f\x8b\x08");
  if (gzipped) input = inflated(std::move(input));
  const std::string_view start = input.peek(512).substr(0, 4096);
  for (const Format& format : formats()) {
    if (!format.recognises(start)) continue;
    if (gzipped && !format.may_be_gzipped) {
      throw std::runtime_error(
          fmt::format("it is gzipped {}. Unpack it with gunzip.", format.name));
    }
    return &format;
  }
  refuse_foreign(start, extension);
  for (const Format& format : formats()) {
    if (std::ranges::count(format.extensions, extension) == 0) continue;
    throw std::runtime_error(fmt::format(
        "its {} not start with a {} header, so it is truncated or something else. Copy or download "
        "it again.",
        counted(file_size(path), "byte") + (file_size(path) == 1 ? " does" : " do"), format.name));
  }
  return nullptr;
}

/// What to read, and how. With neither kind of format, it is a folder of slices.
struct Reading {
  fs::path path;
  const Format* format = nullptr;
  std::optional<RawFormat> raw;
};

Reading identify_file(const fs::path& path, Progress& progress) {
  const std::string extension = extension_of(path);
  const auto named = raw_format_in_name(path);
  // These hold bare voxels, which may happen to look like anything.
  if (extension == ".raw" || extension == ".zraw" || extension == ".img") {
    if (const auto header = header_beside(path, progress)) {
      if (const Format* format = recognise(*header, progress)) return {*header, format};
    }
    if (named) return {path, nullptr, named};
  }
  if (const Format* format = recognise(path, progress)) return {path, format};
  if (named) return {path, nullptr, named};
  const RawFormat guess = guess_raw_format(file_size(path));
  throw UnknownFormat(fmt::format(
      "it has no header that dim3viz knows, and its name gives no size. If its {} are "
      "raw voxels, give their size and type, as in --raw {}.",
      counted(file_size(path), "byte"),
      product(guess.size) * size_of(guess.type) == file_size(path) ? print_raw_format(guess)
                                                                   : "32,32,32:uint8"));
}

Reading identify(const fs::path& path, const std::optional<RawFormat>& raw, Progress& progress) {
  std::error_code error;
  const fs::file_status kind = status(path, error);
  if (error) throw std::runtime_error(error.message() + ". Check the path.");
  if (is_directory(kind) && !raw) return {path};
  if (!is_regular_file(kind))
    throw std::runtime_error("it is a folder or a device. Name a volume file.");
  if (fs::is_empty(path)) throw std::runtime_error("it is empty. Copy or download it again.");
  if (raw) return {path, nullptr, raw};
  if (folded(path.filename().string()) == "dicomdir") return {absolute(path).parent_path()};
  return identify_file(path, progress);
}

/// Puts the file's name in front of any complaint.
template <class Work>
auto naming_file(const fs::path& path, const Work& work) {
  const std::string prefix = fmt::format("Cannot open {}: ", path.string());
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const UnknownFormat& error) {
    throw UnknownFormat(prefix + error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(prefix + error.what());
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(
        prefix + "there is not enough free memory. Close other programs, or downsample it.");
  }
}

}  // namespace

Volume open_volume(const fs::path& path, const std::optional<RawFormat>& raw, Progress& progress,
                   std::uint64_t frame) {
  return naming_file(path, [&] {
    const Reading reading = identify(path, raw, progress);
    if (reading.format != nullptr) return reading.format->read(reading.path, progress, frame);
    if (!reading.raw) return read_folder(reading.path, progress, frame);
    require_frame({}, frame);
    return read_raw(reading.path, *reading.raw, progress);
  });
}

BareFiles bare_files_of(const fs::path& path, const std::optional<RawFormat>& raw,
                        Progress& progress) {
  return naming_file(path, [&]() -> BareFiles {
    const Reading reading = identify(path, raw, progress);
    if (reading.raw) return {.files = {reading.path}};
    if (reading.format == nullptr || reading.format->data_files == nullptr) return {};
    return {reading.path, reading.format->data_files(reading.path, progress)};
  });
}

}  // namespace dim3viz
