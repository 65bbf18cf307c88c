#include "views/parts/style.h"

#include <algorithm>

namespace dim3viz {
namespace {

Ramp ramp(std::initializer_list<unsigned> colours) {
  Ramp result;
  std::ranges::transform(colours, result.stops.begin(), hex);
  return result;
}

float luminance(Colour colour) {
  const Colour light = mix(pow((colour + 0.055F) / 1.055F, Colour(2.4F)), colour / 12.92F,
                           lessThanEqual(colour, Colour(0.04045F)));
  return dot(light, Colour(0.2126F, 0.7152F, 0.0722F));
}

}  // namespace

const Style& style_of(Theme theme) {
  static constexpr Style light{.background = hex(0xffffff),
                               .surface = hex(0xeceff4),
                               .rule = hex(0x9aa4b2),
                               .muted = hex(0x4d5766),
                               .ink = hex(0x141a23),
                               .accent = hex(0x0072b2),
                               .error = hex(0xb3261e),
                               .error_surface = hex(0xfdeceb),
                               .warning = hex(0x7a4d00),
                               .warning_surface = hex(0xfff3d6)};
  static constexpr Style dark{.background = hex(0x12161d),
                              .surface = hex(0x262d39),
                              .rule = hex(0x6b7788),
                              .muted = hex(0xaeb8c6),
                              .ink = hex(0xf2f5f9),
                              .accent = hex(0x56b4e9),
                              .error = hex(0xff9a8f),
                              .error_surface = hex(0x45191a),
                              .warning = hex(0xffce6b),
                              .warning_surface = hex(0x3a2d0e)};
  return theme == Theme::dark ? dark : light;
}

Ramp categories() {
  return ramp({0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7});
}

Ramp ramp_of(ColourMap map) {
  // Matplotlib's maps (public domain) at every tenth.
  if (map == ColourMap::viridis) {
    return ramp({0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70,
                 0x7ad151, 0xbddf26, 0xfde725});
  }
  if (map == ColourMap::inferno) {
    return ramp({0x000004, 0x160b39, 0x420a68, 0x6a176e, 0x932667, 0xbc3754, 0xdd513a, 0xf37819,
                 0xfca50a, 0xf6d746, 0xfcffa4});
  }
  if (map == ColourMap::magma) {
    return ramp({0x000004, 0x140e36, 0x3b0f70, 0x641a80, 0x8c2981, 0xb73779, 0xde4968, 0xf7705c,
                 0xfe9f6d, 0xfecf92, 0xfcfdbf});
  }
  if (map == ColourMap::plasma) {
    return ramp({0x0d0887, 0x41049d, 0x6a00a8, 0x8f0da4, 0xb12a90, 0xcc4778, 0xe16462, 0xf2844b,
                 0xfca636, 0xfcce25, 0xf0f921});
  }
  if (map == ColourMap::bone) {
    // Our own, from flesh to ivory. It grows lighter all the way.
    return ramp({0x000000, 0x26100d, 0x481a15, 0x6b261d, 0x8d3628, 0xab4e3a, 0xc37054, 0xd69874,
                 0xe5bd99, 0xf1dfc2, 0xfdfaf0});
  }
  Ramp grey;
  for (unsigned i = 0; i < Ramp::size; ++i)
    grey.stops[i] = Colour(static_cast<float>(i) / (Ramp::size - 1));
  return grey;
}

float contrast(Colour a, Colour b) {
  const float ratio = (luminance(a) + 0.05F) / (luminance(b) + 0.05F);
  return std::max(ratio, 1 / ratio);
}

Colour ink_on(Colour background) {
  return contrast(background, Colour(0)) >= contrast(background, Colour(1)) ? Colour(0) : Colour(1);
}

}  // namespace dim3viz
