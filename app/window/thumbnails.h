#pragma once

#include <map>

#include "base/job.h"
#include "display/texture.h"
#include "figure/geometry.h"
#include "scene/scene.h"
#include "subject/stock.h"

namespace dim3viz {

/// Small pictures of scenes, which a worker paints one at a time.
class Thumbnails {
 public:
  /// Draws that slot's picture in the current window. If the scene has changed, the old picture
  /// stands in until the new one is ready. What `stock` has is not loaded again.
  void draw(std::size_t slot, const Scene& scene, const Box& box, const Stock& stock = {});

  /// Stops the work on a picture that is no longer on show.
  void pause();

 private:
  /// With no texture, the scene could not be drawn.
  struct Picture {
    Scene scene;
    glm::ivec2 size{0};
    std::unique_ptr<Texture> texture;
  };

  void collect();

  std::map<std::size_t, Picture> pictures_;
  std::size_t painted_slot_ = 0;
  Picture painted_;
  int frame_ = -1;  ///< The last in which one was drawn.
  std::unique_ptr<Job<std::vector<Pixel>>> painting_;
};

}  // namespace dim3viz
