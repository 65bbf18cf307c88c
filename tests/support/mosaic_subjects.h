#pragma once

#include "tests/support/image.h"

namespace dim3viz::test {

/// One of each kind of cell that the mapping, memory and schedule views draw.
inline std::vector<Subject> mosaic_subjects() {
  return {subject_of({{"view", "mapping"}, {"data", "76,62"}, {"grid", "4,4"}, {"block", "16,16"}}),
          subject_of({{"view", "mapping"},
                      {"data", "20,12,3"},
                      {"grid", "auto"},
                      {"block", "8,4,2"},
                      {"mapping", "strided"},
                      {"theme", "dark"}}),
          subject_of({{"view", "mapping"},
                      {"data", "30000,20000"},
                      {"grid", "1500,1300"},
                      {"block", "16,16"}}),
          subject_of({{"view", "schedule"}, {"grid", "2400"}, {"block", "256"}, {"time", "0.5"}}),
          subject_of({{"view", "memory"}, {"stride", "3"}, {"beside", "--memory banks"}})};
}

/// The centres, in pixels of a picture `scale` times the figure's size, of the mosaics' cells.
inline std::vector<glm::ivec2> mosaic_centres(const Figure& figure, float scale) {
  std::vector<glm::ivec2> centres;
  for (const Figure::Item& item : figure.items) {
    const auto* mosaic = std::get_if<Mosaic>(&item.primitive);
    for (int i = 0; mosaic != nullptr && i < mosaic->size.x * mosaic->size.y; ++i) {
      const glm::vec2 point =
          mosaic->box.min +
          (glm::vec2(glm::ivec2(i % mosaic->size.x, i / mosaic->size.x)) + 0.5F) * mosaic->pitch();
      if (item.clip.grown(-2).contains(point)) centres.emplace_back(point * scale);
    }
  }
  return centres;
}

/// The largest difference in any channel at these points, from 0 to 255.
inline float largest_difference(const Image& a, const Image& b,
                                const std::vector<glm::ivec2>& points) {
  Colour most(0);
  for (const glm::ivec2 point : points) most = max(most, abs(a.colour(point) - b.colour(point)));
  return 255 * std::max({most.x, most.y, most.z});
}

}  // namespace dim3viz::test
