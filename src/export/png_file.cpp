#include "export/png_file.h"

#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "scene/scene_json.h"

namespace dim3viz {
namespace {

constexpr const char* scene_keyword = "dim3viz scene";

/// In place of libpng's own handlers, which print.
[[noreturn]] void jump(png_structp png, const char* /*message*/) { png_longjmp(png, 1); }
void ignore(png_structp /*png*/, const char* /*message*/) {}

class Encoder {
 public:
  Encoder(OutputFile& file, glm::ivec2 size, bool alpha, std::string scene)
      : file_(&file), row_(static_cast<std::size_t>(size.x)) {
    std::string keyword = scene_keyword;
    const png_text note{
        .compression = PNG_ITXT_COMPRESSION_NONE, .key = keyword.data(), .text = scene.data()};
    guarded([&] {
      png_init_io(png(), file.stream());
      png_set_IHDR(png(), handles_.info, size.x, size.y, 8,
                   alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      png_set_sRGB(png(), handles_.info, PNG_sRGB_INTENT_PERCEPTUAL);
      png_set_filter(png(), PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
      png_set_text(png(), handles_.info, &note, 1);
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
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, jump, ignore);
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
    if (setjmp(png_jmpbuf(png())) != 0) file_->fail();
    calls();
  }

  OutputFile* file_;
  Handles handles_;
  std::vector<Pixel> row_;
};

/// Reads the chunks in front of the pixels, and says whether it could.
bool read_header(png_structp png, png_infop info, std::FILE* file) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_init_io(png, file);
  png_set_chunk_cache_max(png, 64);
  png_set_chunk_malloc_max(png, 1U << 20U);
  png_read_info(png, info);
  return true;
}

}  // namespace

std::string read_png_scene(std::FILE* file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, jump, ignore);
  png_infop info = png_create_info_struct(png);
  const bool readable = read_header(png, info, file);
  png_textp notes = nullptr;
  const int count = png_get_text(png, info, &notes, nullptr);
  std::string scene;
  for (const png_text& note : std::span(notes, static_cast<std::size_t>(count))) {
    if (std::string_view(note.key) == scene_keyword) scene = note.text;
  }
  png_destroy_read_struct(&png, &info, nullptr);
  if (!readable) throw std::invalid_argument("it is not a PNG, or it is truncated. Copy it again.");
  return scene;
}

void write_png(const Frame& frame, const Scene& scene, BandPainter& painter, OutputFile& file,
               Progress& progress) {
  Encoder encoder(file, frame.size, frame.background >> 24U != 255,
                  scene_to_json(scene, file.folder()));
  painter.paint(frame, [&](std::span<const Pixel> rows, double done) {
    encoder.write(rows);
    progress.report(done);
  });
  encoder.finish();
}

std::vector<unsigned char> encode_png(glm::ivec2 size, std::vector<Pixel> pixels) {
  std::ranges::transform(pixels, pixels.begin(), straight);
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<unsigned>(size.x),
                .height = static_cast<unsigned>(size.y),
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<unsigned char> bytes(length);
  if (png_image_write_to_memory(&png, bytes.data(), &length, 0, pixels.data(), 0, nullptr) == 0)
    throw std::bad_alloc();
  bytes.resize(length);
  return bytes;
}

}  // namespace dim3viz
