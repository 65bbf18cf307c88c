#include "export/png_file.h"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "launch/notation.h"
#include "raster/bands.h"

namespace dim3viz {
namespace {

/// PNG's colours are not premultiplied.
Pixel straight(Pixel pixel) {
  const Pixel alpha = pixel >> 24U;
  if (alpha == 0 || alpha == 255) return pixel;
  const Shade shade = unpack(pixel);
  return pack({glm::vec3(shade) / shade.w, shade.w});
}

class Encoder {
 public:
  Encoder(OutputFile& file, glm::ivec2 size, bool alpha)
      : file_(&file), row_(static_cast<std::size_t>(size.x)) {
    guarded([&] {
      png_init_io(png(), file.stream());
      png_set_IHDR(png(), handles_.info, size.x, size.y, 8,
                   alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      png_set_sRGB(png(), handles_.info, PNG_sRGB_INTENT_PERCEPTUAL);
      png_set_filter(png(), PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
      png_write_info(png(), handles_.info);
      if (!alpha) png_set_filler(png(), 0, PNG_FILLER_AFTER);
    });
  }

  void write(std::span<const Pixel> rows) {
    for (; !rows.empty(); rows = rows.subspan(row_.size())) {
      std::ranges::transform(rows.first(row_.size()), row_.begin(), straight);
      guarded([&] { png_write_row(png(), reinterpret_cast<png_const_bytep>(row_.data())); });
    }
  }

  void finish() {
    guarded([&] { png_write_end(png(), nullptr); });
  }

 private:
  struct Handles {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp p, const char*) { png_longjmp(p, 1); },
        nullptr);
    png_infop info = png_create_info_struct(png);

    Handles() = default;
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() { png_destroy_write_struct(&png, &info); }
  };

  png_structp png() const { return handles_.png; }

  /// libpng reports errors by a long jump, so `calls` must own nothing. Ours can only be the
  /// disk's.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png())) != 0) file_->fail();  // NOLINT(modernize-avoid-setjmp-longjmp)
    calls();
  }

  OutputFile* file_;
  Handles handles_;
  std::vector<Pixel> row_;
};

}  // namespace

glm::ivec2 parse_picture_size(std::string_view text) {
  const Dim3 size = parse_dim3(text);
  if (size.z != 1 || std::min(size.x, size.y) < smallest_picture ||
      std::max(size.x, size.y) > largest_picture) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is not a picture size. Write WIDTHxHEIGHT, each from {} to {}.", text,
                    smallest_picture, largest_picture));
  }
  return {size.x, size.y};
}

std::string write_png(const Frame& frame, Painter& painter, OutputFile& file, Progress& progress) {
  Encoder encoder(file, frame.size, frame.background >> 24U != 255);
  Bands bands(frame.size);
  const auto paint_rest = [&](Painter& with) {
    with.load(frame);
    while (!bands.done()) {
      std::span<const Pixel> pixels;
      bands.next([&](const Region& rows) { pixels = with.paint(rows); });
      encoder.write(pixels);
      progress.report(bands.fraction());
    }
  };
  std::string failure;
  try {
    paint_rest(painter);
  } catch (const DeviceFailure& error) {
    failure = error.what();
    CpuPainter cpu;
    paint_rest(cpu);
  }
  encoder.finish();
  return failure;
}

}  // namespace dim3viz
