#include "views/views.h"

#include <array>

#include "views/layout_view.h"
#include "views/volume_view.h"

namespace dim3viz {

Figure draw(const Subject& subject, glm::ivec2 pixels) {
  // In the order of `View`.
  constexpr std::array views{layout_view, volume_view};
  return views.at(static_cast<std::size_t>(subject.scene.view))(subject, figure_size(pixels));
}

}  // namespace dim3viz
