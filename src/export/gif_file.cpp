#include "export/gif_file.h"

#include <gif_lib.h>
#include <algorithm>
#include "export/palette.h"

namespace dim3viz {
namespace {

GifFileType* handle(const std::unique_ptr<void, void (*)(void*)>& gif) {
  return static_cast<GifFileType*>(gif.get());
}

int write_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
  return static_cast<int>(std::fwrite(bytes, 1, static_cast<std::size_t>(count),
                                      static_cast<std::FILE*>(gif->UserData)));
}

/// The part that differs from the frame before; one pixel if none does.
Region changed(std::span<const Pixel> before, std::span<const Pixel> after, glm::ivec2 size) {
  if (before.empty()) return {{0, 0}, size};
  Region region{size, {0, 0}};
  for (int i = 0; i < size.x * size.y; ++i) {
    if (before[i] == after[i]) continue;
    const glm::ivec2 at(i % size.x, i / size.x);
    region = {min(region.min, at), max(region.max, at + 1)};
  }
  return region.empty() ? Region{{0, 0}, {1, 1}} : region;
}

}  // namespace

GifWriter::GifWriter(OutputFile& file, glm::ivec2 size)
    : file_(&file), size_(size), gif_(EGifOpen(file.stream(), write_bytes, nullptr), [](void* gif) {
        EGifCloseFile(static_cast<GifFileType*>(gif), nullptr);
      }) {
  if (!gif_) throw std::bad_alloc();
  GifFileType* gif = handle(gif_);
  EGifSetGifVersion(gif, true);
  require(EGifPutScreenDesc(gif, size.x, size.y, 8, 0, nullptr));
  constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
  require(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  require(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
  require(EGifPutExtensionBlock(gif, for_ever.size(), for_ever.data()));
  require(EGifPutExtensionTrailer(gif));
}

void GifWriter::require(int status) const {
  if (status == GIF_ERROR) file_->fail();
}

void GifWriter::add(std::vector<Pixel> pixels, double seconds) {
  const Region region = changed(last_, pixels, size_);
  std::vector<Pixel> part;
  for (std::ptrdiff_t y = region.min.y; y < region.max.y; ++y)
    part.insert(part.end(), pixels.begin() + y * size_.x + region.min.x,
                pixels.begin() + y * size_.x + region.max.x);
  last_ = std::move(pixels);
  IndexedPixels indexed = reduce_colours(part);
  std::array<GifColorType, 256> colours{};
  std::ranges::transform(indexed.palette, colours.begin(), [](Pixel p) {
    return GifColorType{static_cast<GifByteType>(p), static_cast<GifByteType>(p >> 8U),
                        static_cast<GifByteType>(p >> 16U)};
  });
  const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = colours.data()};

  // Browsers slow a delay under two hundredths of a second down to ten.
  const GraphicsControlBlock timing{
      .DisposalMode = DISPOSE_DO_NOT,
      .DelayTime = static_cast<int>(std::clamp(std::round(100 * seconds), 2.0, 65535.0)),
      .TransparentColor = NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&timing, extension.data());
  GifFileType* gif = handle(gif_);
  require(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  require(EGifPutImageDesc(gif, region.min.x, region.min.y, region.size().x, region.size().y, false,
                           &map));
  require(EGifPutLine(gif, indexed.indices.data(), static_cast<int>(indexed.indices.size())));
}

void GifWriter::finish() {
  require(EGifCloseFile(static_cast<GifFileType*>(gif_.release()), nullptr));
}

}  // namespace dim3viz
