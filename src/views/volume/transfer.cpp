#include "views/volume/transfer.h"

#include <fmt/format.h>

#include <cmath>

#include "views/parts/style.h"

namespace dim3viz {
namespace {

constexpr double narrowest = 1e-4;

OpacityCurve curve_of(Preset preset) {
  if (preset == Preset::glass) return {{0, 0}, {0.08, 0.15}, {0.55, 0.17}, {0.9, 0.9}};
  if (preset == Preset::fog) return {{0, 0}, {1, 0.25}};
  if (preset == Preset::ct_soft) return {{0, 0}, {0.3, 0.12}, {0.6, 1}};
  if (preset == Preset::shells) {
    return {{0, 0}, {0.05, 0.35}, {0.1, 0}, {0.37, 0}, {0.43, 0.6}, {0.49, 0}, {0.8, 0}, {0.88, 1}};
  }
  return {{0, 0}, {0.18, 1}};
}

/// In Hounsfield units.
std::optional<ValueWindow> window_of(Preset preset) {
  if (preset == Preset::ct_skin) return ValueWindow{0, 1200};
  if (preset == Preset::ct_soft) return ValueWindow{150, 500};
  if (preset == Preset::ct_bone) return ValueWindow{600, 900};
  return std::nullopt;
}

/// A map without its darkest part, which lighting would leave black.
Ramp lit_ramp(ColourMap map, float from) {
  const Ramp whole = ramp_of(map);
  // The palest yellows turn green in the shade.
  const float to = map == ColourMap::inferno || map == ColourMap::plasma ? 0.92F : 1;
  Ramp part;
  for (unsigned i = 0; i < Ramp::size; ++i)
    part.stops[i] = whole.at(glm::mix(from, to, static_cast<float>(i) / (Ramp::size - 1)));
  return part;
}

Ramp colours_of(const VolumeSettings& settings) {
  const Rendering rendering = settings.rendering;
  if (rendering == Rendering::mip || rendering == Rendering::slices)
    return ramp_of(settings.colour_map);
  if (rendering == Rendering::isosurface) return lit_ramp(settings.colour_map, 0.74F);
  const bool layered = settings.preset == Preset::glass || settings.preset == Preset::shells ||
                       settings.preset == Preset::fog;
  return lit_ramp(settings.colour_map, layered ? 0.3F : 0.58F);
}

glm::dvec2 automatic_window(Rendering rendering, const LoadedVolume& volume) {
  if (rendering == Rendering::isosurface) return {volume.surface, volume.ceiling};
  if (rendering != Rendering::mip && rendering != Rendering::slices)
    return {volume.threshold, volume.ceiling};
  // These hide nothing, and the brightest values are what a projection is made of.
  const double high = volume.histogram.quantile(0.998, volume.threshold);
  return {rendering == Rendering::mip ? volume.threshold / 2 : 0, high};
}

}  // namespace

TransferFunction transfer_function(const VolumeSettings& settings, const LoadedVolume& volume) {
  glm::dvec2 span = automatic_window(settings.rendering, volume);
  const auto window = settings.window ? settings.window : window_of(settings.preset);
  if (window) {
    span = {volume.fraction_of(window->level - window->width / 2),
            volume.fraction_of(window->level + window->width / 2)};
    span = all(equal(span, span)) ? clamp(span, -1e3, 1e3) : glm::dvec2(0, 1);
  }
  if (settings.threshold) span.x = std::min(*settings.threshold, 0.999);
  // Below the lowest value there is nothing to see through.
  if (settings.rendering != Rendering::slices) span.x = std::max(span.x, 0.0);
  if (!window && span.y <= span.x * 1.2) span.y = std::max(span.y, glm::mix(span.x, 1.0, 0.2));
  return {.low = span.x,
          .high = std::max(span.y, span.x + narrowest),
          .curve = settings.curve.empty() ? curve_of(settings.preset) : settings.curve,
          .colours = colours_of(settings)};
}

void set_window(VolumeSettings& settings, const LoadedVolume& volume, double low, double high) {
  const double from = volume.value_at(low), to = volume.value_at(std::max(high, low + narrowest));
  if (!(to - from > 0 && to - from < 1e300)) return;
  settings.window = {from / 2 + to / 2, to - from};
  settings.threshold.reset();
}

std::string value_label(double value, double apart) {
  const double size = std::abs(value);
  if (size < std::abs(apart) * 1e-3) return "0";
  if (std::abs(apart) >= 20 && size < 1e7) return fmt::format("{}", std::lround(value));
  const double digits = 3 + std::log10(size / std::abs(apart));
  return fmt::format("{:.{}g}", value, digits > 3 ? static_cast<int>(std::min(digits, 9.0)) : 3);
}

}  // namespace dim3viz
