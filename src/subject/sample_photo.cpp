#include "subject/sample_photo.h"

#include <cmath>

namespace dim3viz {
namespace {

/// x runs from 0 to 1.5, and y down from 0 to 1.
glm::vec3 landscape_at(glm::vec2 p) {
  glm::vec3 colour = mix(glm::vec3(0.2F, 0.5F, 0.92F), glm::vec3(0.86F, 0.93F, 1), p.y * 1.3F);
  if (distance(p, {1.25F, 0.2F}) < 0.1F) colour = {1, 0.85F, 0.2F};
  if (p.y > 0.46F + 0.5F * std::abs(glm::fract(p.x * 1.7F + 0.2F) - 0.5F))
    colour = p.y < 0.51F ? glm::vec3(0.97F) : glm::vec3(0.36F, 0.38F, 0.55F);
  if (p.y > 0.72F + 0.04F * std::sin(p.x * 5)) colour = {0.15F, 0.5F, 0.25F};
  if (p.y > 0.84F + 0.04F * std::sin(p.x * 3 + 2)) {
    const bool furrow = glm::fract((p.x - 0.75F) / (p.y - 0.6F) * 5) < 0.5F;
    colour = furrow ? glm::vec3(0.95F, 0.78F, 0.25F) : glm::vec3(0.55F, 0.32F, 0.12F);
  }

  // A balloon, in gores.
  const glm::vec2 at = (p - glm::vec2(0.45F, 0.27F)) / 0.19F;
  const float half_width =
      at.y < 0.6F ? std::sqrt(std::max(1 - at.y * at.y, 0.0F)) : 0.8F - 0.75F * (at.y - 0.6F);
  if (std::abs(at.x) < half_width && at.y < 1.4F) {
    constexpr glm::vec3 gores[] = {{0.88F, 0.12F, 0.15F}, {1, 0.95F, 0.85F}, {1, 0.55F, 0.05F}};
    colour = gores[static_cast<int>((std::asin(at.x / half_width) + 1.58F) * 2.85F) % 3];
  }
  const bool rope = std::abs(std::abs(at.x) - 0.13F) < 0.015F && at.y > 1.4F;
  if (at.y < 1.8F && (rope || (std::abs(at.x) < 0.15F && at.y > 1.58F)))
    colour = {0.3F, 0.17F, 0.08F};
  return colour;
}

}  // namespace

Photo::Level sample_photo() {
  Photo::Level level{{600, 400}};
  for (int y = 0; y < level.size.y; ++y) {
    for (int x = 0; x < level.size.x; ++x) {
      glm::vec3 sum(0);
      for (const glm::vec2 part :
           {glm::vec2(0.25F, 0.25F), {0.75F, 0.25F}, {0.25F, 0.75F}, {0.75F, 0.75F}})
        sum += landscape_at((glm::vec2(x, y) + part) / static_cast<float>(level.size.y));
      level.pixels.push_back(glm::packUnorm4x8({sum / 4.0F, 1}));
    }
  }
  return level;
}

}  // namespace dim3viz
