#pragma once

#include "figure/colouring.h"
#include "scene/scene.h"

namespace dim3viz {

constexpr Colour hex(unsigned rgb) {
  return {static_cast<float>(rgb >> 16U) / 255, static_cast<float>(rgb >> 8U & 255U) / 255,
          static_cast<float>(rgb & 255U) / 255};
}

/// The colours of a theme, shared by the figures and the panels.
struct Style {
  Colour background, surface, rule, muted, ink, accent;
  Colour error, error_surface, warning, warning_surface;
};

const Style& style_of(Theme theme);

/// Okabe and Ito's seven colours, which people with any common colour blindness can tell apart.
inline constexpr unsigned category_count = 7;
Ramp categories();

Ramp ramp_of(ColourMap map);

/// WCAG's contrast ratio, from 1 to 21.
float contrast(Colour a, Colour b);

/// Black or white, whichever reads better on `background`.
Colour ink_on(Colour background);

}  // namespace dim3viz
