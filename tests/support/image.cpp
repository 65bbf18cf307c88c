#include "tests/support/image.h"

#include <png.h>

#include <cmath>

#include "scene/fields.h"

namespace dim3viz::test {

Image read_png(const std::string& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&png, path.c_str()) == 0)
    throw std::runtime_error(path + ": " + png.message);
  png.format = PNG_FORMAT_RGBA;
  Image image{.size = {png.width, png.height},
              .pixels = std::vector<Pixel>(std::size_t{png.width} * png.height)};
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error(path + ": " + png.message);
  return image;
}

Image paint_on_cpu(const Frame& frame) {
  CpuPainter painter;
  painter.load(frame);
  const auto pixels = painter.paint(frame.whole());
  return {frame.size, {pixels.begin(), pixels.end()}};
}

double psnr(const Image& a, const Image& b) {
  if (a.size != b.size) return 0;
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Shade difference = unpack(a.pixels[i]) - unpack(b.pixels[i]);
    sum += dot(difference, difference) / 3;
  }
  return 10 * std::log10(static_cast<double>(a.pixels.size()) / sum);
}

Subject subject_of(const std::vector<std::pair<std::string, std::string>>& flags) {
  Scene scene;
  for (const auto& [name, value] : flags) assign(scene, field_named(name), value);
  Progress progress;
  return examine(
      scene, scene.view == view_named("volume") ? load_volume(scene.source, progress) : nullptr);
}

Figure without_marks(Figure figure) {
  std::erase_if(figure.items, [](const Figure::Item& item) {
    const Primitive& p = item.primitive;
    return std::holds_alternative<Text>(p) || std::holds_alternative<Rect>(p) ||
           std::holds_alternative<Path>(p);
  });
  return figure;
}

std::string words_of(const Figure& figure) {
  std::string words;
  for (const Figure::Item& item : figure.items) {
    if (const auto* text = std::get_if<Text>(&item.primitive)) words += text->text + "\n";
  }
  return words;
}

}  // namespace dim3viz::test
