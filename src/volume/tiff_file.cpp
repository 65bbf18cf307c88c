#include "volume/tiff_file.h"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>

#include "base/numbers.h"
#include "volume/input.h"

namespace dim3viz {
namespace {

template <class T>
T field(TIFF* tiff, std::uint32_t tag, T absent = {}) {
  TIFFGetField(tiff, tag, &absent);
  return absent;
}

/// Where one sample lies in a decoded row.
struct Samples {
  std::uint16_t plane;
  std::size_t first, step;
};

Samples locate(TIFF* tiff, const TiffFile::Page& page, unsigned sample) {
  if (field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
    return {static_cast<std::uint16_t>(sample), 0, 1};
  return {0, sample, page.samples};
}

void copy_row(const std::byte* row, const TiffFile::Page& page, const Samples& samples,
              std::span<std::byte> into) {
  const std::size_t width = size_of(page.type);
  if (page.bits == 8 * width && samples.step == 1) {
    std::memcpy(into.data(), row, into.size());
    return;
  }
  for (std::size_t at = 0, i = samples.first; at < into.size(); at += width, i += samples.step) {
    std::uint64_t value = 0;
    if (page.bits % 8 == 0) {
      std::memcpy(&value, row + i * page.bits / 8, page.bits / 8);
    } else {
      for (std::size_t bit = i * page.bits; bit < (i + 1) * page.bits; ++bit)
        value = value << 1U | (std::to_integer<unsigned>(row[bit / 8]) >> (7 - bit % 8) & 1U);
    }
    std::memcpy(&into[at], &value, width);
  }
}

std::optional<VoxelType> voxel_type(unsigned format, unsigned bits) {
  if (format == SAMPLEFORMAT_IEEEFP) return find_voxel_type(fmt::format("float{}", bits));
  if (format == SAMPLEFORMAT_INT) return find_voxel_type(fmt::format("int{}", bits));
  if (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) return std::nullopt;
  if (bits == 1) return VoxelType::boolean;
  return find_voxel_type(fmt::format("uint{}", std::max(8U, std::bit_ceil(bits))));
}

}  // namespace

/// Our own reading shows how far libtiff wanted to go in a truncated file. It also keeps libtiff
/// from mapping the file, which would count as a second copy in memory.
struct TiffFile::Stream {
  std::filebuf file;
  std::uint64_t length = 0, position = 0, wanted = 0;
  std::string error;

  static Stream& of(void* handle) { return *static_cast<Stream*>(handle); }

  static tmsize_t read(thandle_t handle, void* into, tmsize_t count) {
    Stream& self = of(handle);
    self.wanted = std::max(self.wanted, self.position + static_cast<std::uint64_t>(count));
    if (self.position >= self.length) return 0;
    self.file.pubseekpos(static_cast<std::streamoff>(self.position));
    const auto found = self.file.sgetn(static_cast<char*>(into), count);
    self.position += static_cast<std::uint64_t>(found);
    return found;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    Stream& self = of(handle);
    if (from != SEEK_SET) offset += from == SEEK_CUR ? self.position : self.length;
    return self.position = offset;
  }

  static int keep_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    of(handle).error = text.data();
    return 1;
  }

  TIFF* open() {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    return TIFFClientOpenExt(
        "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t handle) { return of(handle).length; }, nullptr,
        nullptr, options.get());
  }
};

TiffFile::TiffFile(const std::filesystem::path& path, std::string subject, Progress& progress)
    : subject_(std::move(subject)),
      progress_(progress),
      stream_(std::make_unique<Stream>()),
      tiff_(nullptr, TIFFClose) {
  stream_->length = Input(path, progress, subject_).length().value_or(0);
  stream_->file.open(path, std::ios::in | std::ios::binary);
  tiff_.reset(stream_->open());
  if (!tiff_) fail();
  if (is_thumbnail() && !next_page()) {
    throw std::runtime_error(subject_ + " holds only thumbnails. Export the full images.");
  }
}

TiffFile::~TiffFile() = default;

void TiffFile::fail() const {
  if (stream_->wanted > stream_->length)
    truncated(subject_, "at least " + counted(stream_->wanted, "byte"), stream_->length);
  throw std::runtime_error(
      fmt::format("{} cannot be decoded as TIFF: {}. Export it again.", subject_,
                  stream_->error.empty() ? "its pages are damaged" : stream_->error));
}

bool TiffFile::is_thumbnail() const {
  return (field<std::uint32_t>(tiff_.get(), TIFFTAG_SUBFILETYPE) &
          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

bool TiffFile::next_page() {
  while (TIFFLastDirectory(tiff_.get()) == 0) {
    progress_.check();
    if (TIFFReadDirectory(tiff_.get()) == 0) fail();
    if (!is_thumbnail()) return true;
  }
  // libtiff takes a link that is cut off for the end of the list.
  if (stream_->wanted > stream_->length) fail();
  return false;
}

TiffFile::Page TiffFile::page() const {
  TIFF* const tiff = tiff_.get();
  const unsigned bits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1);
  const auto type =
      voxel_type(field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), bits);
  if (!type || bits == 0) {
    throw std::runtime_error(
        fmt::format("{} has complex or unusual {}-bit samples. Convert them to 8, 16 or 32 bits.",
                    subject_, bits));
  }
  const auto parts = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  const Page page{.size = {field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                           field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                           field<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1)},
                  .type = *type,
                  .bits = bits,
                  .samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)};
  if (page.size.z != 1 || page.size.x == 0 || page.size.y == 0) {
    throw std::runtime_error(subject_ +
                             " has a page that is not one flat image. Save a page for each slice.");
  }
  plan_volume(page.size, page.type);
  Count end = 0;
  for (std::uint32_t i = 0; i < parts; ++i)
    end = std::max(end, Count{TIFFGetStrileOffset(tiff, i)} + TIFFGetStrileByteCount(tiff, i));
  if (end > stream_->length)
    truncated(subject_, "at least " + counted(end, "byte"), stream_->length);
  return page;
}

std::string TiffFile::description() const {
  return field<const char*>(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION, "");
}

glm::dvec2 TiffFile::resolution() const {
  const auto x = field<float>(tiff_.get(), TIFFTAG_XRESOLUTION);
  const auto y = field<float>(tiff_.get(), TIFFTAG_YRESOLUTION, x);
  return std::isnormal(x) && std::isnormal(y) ? glm::dvec2(x, y) : glm::dvec2(1);
}

glm::dmat3 TiffFile::directions() const {
  // 1 to 4 start at each corner in turn, clockwise, and 5 to 8 do the same with rows as columns.
  const unsigned code = (field<std::uint16_t>(tiff_.get(), TIFFTAG_ORIENTATION, 1) - 1U) % 8;
  const glm::dvec3 across(code % 4 == 1 || code % 4 == 2 ? -1 : 1, 0, 0);
  const glm::dvec3 down(0, code % 4 >= 2 ? -1 : 1, 0);
  return {code < 4 ? across : down, code < 4 ? down : across, glm::dvec3(0, 0, 1)};
}

std::optional<std::uint64_t> TiffFile::plain_offset() const {
  if (field<std::uint16_t>(tiff_.get(), TIFFTAG_COMPRESSION, COMPRESSION_NONE) !=
          COMPRESSION_NONE ||
      TIFFIsTiled(tiff_.get()) != 0) {
    return std::nullopt;
  }
  return TIFFGetStrileOffset(tiff_.get(), 0);
}

bool TiffFile::big_endian() const { return TIFFIsBigEndian(tiff_.get()) != 0; }

void TiffFile::read(unsigned sample, std::span<std::byte> into) {
  TIFF* const tiff = tiff_.get();
  const Page page = this->page();
  if (field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  if (TIFFIsTiled(tiff) != 0) return read_tiles(page, sample, into);

  const Samples samples = locate(tiff, page, sample);
  const std::size_t length = into.size() / page.size.y;
  const std::uint64_t decoded = TIFFScanlineSize64(tiff);
  if (decoded != ceil_div<std::uint64_t>(page.size.x * samples.step * page.bits, 8) ||
      decoded > longest_header) {
    throw std::runtime_error(subject_ +
                             " has subsampled or overlong pixels. Save it as grey or RGB.");
  }
  std::vector<std::byte> row(decoded);
  for (std::uint32_t y = 0; y < page.size.y; ++y) {
    progress_.check();
    if (TIFFReadScanline(tiff, row.data(), y, samples.plane) < 0) fail();
    copy_row(row.data(), page, samples, into.subspan(y * length, length));
  }
}

void TiffFile::read_tiles(const Page& page, unsigned sample, std::span<std::byte> into) {
  TIFF* const tiff = tiff_.get();
  const Samples samples = locate(tiff, page, sample);
  const std::uint64_t across = field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH);
  const std::uint64_t down = field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH);
  const std::uint64_t row_bytes = ceil_div<std::uint64_t>(across * samples.step * page.bits, 8);
  const std::uint64_t decoded = TIFFTileSize64(tiff), width = size_of(page.type);
  if (decoded == 0 || decoded != Count{row_bytes} * down ||
      decoded > 4 * (into.size() + longest_header)) {
    throw std::runtime_error(
        subject_ + " has subsampled or oversized tiles. Save it in strips, as grey or RGB.");
  }
  std::vector<std::byte> tile(decoded);
  for (std::uint64_t top = 0; top < page.size.y; top += down) {
    for (std::uint64_t left = 0; left < page.size.x; left += across) {
      progress_.check();
      if (TIFFReadTile(tiff, tile.data(), static_cast<std::uint32_t>(left),
                       static_cast<std::uint32_t>(top), 0, samples.plane) < 0) {
        fail();
      }
      for (std::uint64_t y = top; y < std::min(top + down, page.size.y); ++y) {
        copy_row(&tile[(y - top) * row_bytes], page, samples,
                 into.subspan((y * page.size.x + left) * width,
                              std::min(across, page.size.x - left) * width));
      }
    }
  }
}

}  // namespace dim3viz
