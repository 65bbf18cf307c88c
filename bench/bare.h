#pragma once

#include "figure/figure.h"

namespace dim3viz {

/// The volume alone, as the baselines draw it.
inline Figure bare(Figure figure) {
  std::erase_if(figure.items, [](const Figure::Item& item) {
    return !std::holds_alternative<VolumePicture>(item.primitive);
  });
  VolumeLook& look = std::get<VolumePicture>(figure.items.at(0).primitive).look;
  look.walls = false;
  look.ruled = Dim3(0);
  return figure;
}

}  // namespace dim3viz
