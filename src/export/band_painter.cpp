#include "export/band_painter.h"

#include "raster/bands.h"

namespace dim3viz {

void BandPainter::paint(const Frame& frame, const Consume& consume) {
  Bands bands(frame.size);
  const auto paint_rest = [&] {
    painter_->load(frame);
    while (!bands.done()) {
      std::span<const Pixel> pixels;
      bands.next([&](const Region& rows) { pixels = painter_->paint(rows); });
      consume(pixels, bands.fraction());
    }
  };
  try {
    paint_rest();
  } catch (const DeviceFailure& error) {
    failure_ = error.what();
    painter_ = &cpu_;
    paint_rest();
  }
}

Pixel straight(Pixel pixel) {
  const Pixel alpha = pixel >> 24U;
  if (alpha == 0 || alpha == 255) return pixel;
  const Shade shade = unpack(pixel);
  return pack({glm::vec3(shade) / shade.w, shade.w});
}

}  // namespace dim3viz
