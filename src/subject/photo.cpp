#include "subject/photo.h"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <png.h>
#include <turbojpeg.h>
#include <cstring>
#include <fstream>
#include <memory>

#include "base/inputs.h"

namespace dim3viz {
namespace {

using Level = Photo::Level;

std::vector<unsigned char> read_bytes(const std::filesystem::path& path) {
  note_input(path);
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) throw std::invalid_argument(error.message() + ". Check the path.");
  if (size > 4 * Photo::most_pixels)
    throw std::invalid_argument("it is over 512 MiB. Use a smaller picture.");
  std::vector<unsigned char> bytes(size);
  if (!std::ifstream(path, std::ios::binary)
           .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    throw std::invalid_argument("it cannot be read. Check its permissions.");
  return bytes;
}

Level blank(std::uint64_t width, std::uint64_t height) {
  if (std::max(width, height) > Photo::longest_side || width * height > Photo::most_pixels) {
    throw std::invalid_argument(fmt::format(
        "it is {} x {} pixels, and the limits are {} a side and {} in all. Scale it down.", width,
        height, Photo::longest_side, Photo::most_pixels));
  }
  return {{width, height}, std::vector<std::uint32_t>(width * height)};
}

[[noreturn]] void refuse(std::string_view why) {
  throw std::invalid_argument(
      fmt::format("it is not a whole PNG or JPEG ({}). Save it as one.", why));
}

Level decode_png(const std::vector<unsigned char>& bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) refuse(png.message);
  Level level = blank(png.width, png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  if (png_image_finish_read(&png, nullptr, level.pixels.data(), 0, nullptr) == 0)
    refuse(png.message);
  for (std::uint32_t& pixel : level.pixels) {
    const glm::vec4 colour = glm::unpackUnorm4x8(pixel);
    pixel = glm::packUnorm4x8({mix(glm::vec3(1), glm::vec3(colour), colour.w), 1});
  }
  return level;
}

/// EXIF's orientation, from 1 to 8.
int orientation_of(const std::vector<unsigned char>& bytes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes.data(), static_cast<unsigned>(bytes.size())), exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2
             ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
             : 1;
}

Level upright(Level stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const glm::bvec2 flipped(
      orientation == 2 || orientation == 3 || orientation >= 7,
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7);
  Level turned = blank(stored.size[transposed ? 1 : 0], stored.size[transposed ? 0 : 1]);
  auto out = turned.pixels.begin();
  for (int y = 0; y < turned.size.y; ++y) {
    for (int x = 0; x < turned.size.x; ++x) {
      glm::ivec2 from = transposed ? glm::ivec2(y, x) : glm::ivec2(x, y);
      from = mix(from, stored.size - 1 - from, flipped);
      *out++ = stored.at(from);
    }
  }
  return turned;
}

Level decode_jpeg(const std::vector<unsigned char>& bytes) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  if (tj3DecompressHeader(jpeg.get(), bytes.data(), bytes.size()) != 0)
    refuse(tj3GetErrorStr(jpeg.get()));
  Level level =
      blank(tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH), tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT));
  if (tj3Decompress8(jpeg.get(), bytes.data(), bytes.size(),
                     reinterpret_cast<unsigned char*>(level.pixels.data()), 0, TJPF_RGBA) != 0)
    refuse(tj3GetErrorStr(jpeg.get()));
  return upright(std::move(level), orientation_of(bytes));
}

Level halved(const Level& whole) {
  Level half = blank((whole.size.x + 1) / 2, (whole.size.y + 1) / 2);
  auto out = half.pixels.begin();
  for (int y = 0; y < half.size.y; ++y) {
    for (int x = 0; x < half.size.x; ++x) {
      glm::vec4 sum(0);
      for (int corner = 0; corner < 4; ++corner)
        sum += glm::unpackUnorm4x8(
            whole.at(min({2 * x + corner % 2, 2 * y + corner / 2}, whole.size - 1)));
      *out++ = glm::packUnorm4x8(sum / 4.0F);
    }
  }
  return half;
}

}  // namespace

Photo with_levels(Level whole) {
  Photo photo;
  photo.levels.push_back(std::move(whole));
  while (any(greaterThan(photo.levels.back().size, glm::ivec2(64))))
    photo.levels.push_back(halved(photo.levels.back()));
  return photo;
}

Photo read_photo(const std::filesystem::path& path) try {
  const std::vector<unsigned char> bytes = read_bytes(path);
  return with_levels(!bytes.empty() && bytes[0] == 0xff ? decode_jpeg(bytes) : decode_png(bytes));
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

}  // namespace dim3viz
