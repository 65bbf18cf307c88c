#include "views/views.h"

#include <array>

#include "views/layout_view.h"
#include "views/volume_view.h"

namespace dim3viz {

Figure draw(const Subject& subject, glm::ivec2 pixels, TextSize text) {
  // In the order of `View`.
  constexpr std::array views{layout_view, volume_view};
  Page page(glm::vec2(pixels) / pixels_per_unit(pixels, text), subject.scene.theme);
  const Viewport viewport = views.at(static_cast<std::size_t>(subject.scene.view))(page, subject);
  return std::move(page).finish(viewport);
}

}  // namespace dim3viz
