#pragma once

#include "figure/volume_picture.h"
#include "raster/tables.h"

namespace dim3viz {

/// Marches a ray through the voxels, front to back. Positions are in voxels. `Resources` supplies
/// `value(position)`, filtered and from 0 to 1, and `peaks`.
struct VolumeShader {
  static constexpr int transfer_size = 256;

  /// Where a ray is inside a box, and the axes of the faces by which it enters and leaves.
  struct Crossing {
    float enter = 0;
    float leave = 0;
    int enter_face = 0;
    int leave_face = 0;

    HOST_DEVICE bool hits() const { return enter < leave; }
  };

  struct Ray {
    glm::vec3 origin{0};
    float jitter = 0.5F;
    float stripe = 0;
    Shade colour{0};
    float light = 0;  ///< What `colour` would be if every voxel were white.
    // The place that the eye takes for the surface. Lines and tints go there, and picking finds it.
    bool has_surface = false;
    glm::vec3 surface{0};
    glm::vec3 normal{0};
  };

  VolumeLook look;
  Dim3 size{1};
  glm::vec3 spacing{1};
  glm::vec3 reach{0};                      ///< Voxels beyond this have no thread.
  glm::vec3 origin{0}, right{0}, down{0};  ///< The ray of sample (0, 0), and the steps to the next.
  glm::vec3 direction{0}, inverse{0};      ///< One step along a ray, and its reciprocal.
  glm::vec3 page_right{0}, page_down{0}, forward{0};  ///< The camera's axes.
  glm::vec3 light{0}, halfway{0};
  glm::vec3 voxel_units{1};    ///< The size of a voxel in figure units.
  glm::vec3 rule_strength{0};  ///< Fades as the lines of an axis crowd together.
  float units_per_sample = 1;
  bool jittered = false;
  bool hurried = false;       ///< Longer steps and one-sided gradients, for a coarse picture.
  Table<glm::vec4> transfer;  ///< Colour, and the opacity of one step, from the threshold up.

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 sample, const Resources& resources) const {
    Ray ray = ray_at(glm::vec2(sample));
    // Four neighbouring samples start a quarter of a step apart, which averages the bands away.
    if (jittered)
      ray.jitter =
          0.125F + 0.25F * static_cast<float>(2 * (sample.x & 1) + ((sample.x ^ sample.y) & 1));
    const Crossing walls = cross(ray, look.shown.low, look.shown.high);
    if (!walls.hits()) return Shade(0);
    trace(ray, resources);
    return over(with_launch(ray), wall(ray, walls));
  }

  HOST_DEVICE Ray ray_at(glm::vec2 sample) const {
    Ray ray;
    ray.origin = origin + right * sample.x + down * sample.y;
    const float phase = glm::fract((sample.x + sample.y) * units_per_sample / 12);
    ray.stripe = saturate((fabsf(phase - 0.5F) - 0.2F) * 8 / units_per_sample + 0.5F);
    return ray;
  }

  HOST_DEVICE Crossing cross(const Ray& ray, glm::vec3 low, glm::vec3 high) const {
    const glm::vec3 to_low = (low - ray.origin) * inverse;
    const glm::vec3 to_high = (high - ray.origin) * inverse;
    const glm::vec3 nearest = min(to_low, to_high);
    const glm::vec3 furthest = max(to_low, to_high);
    Crossing found{nearest.x, furthest.x};
    for (int a = 1; a < 3; ++a) {
      if (nearest[a] > found.enter) found = {nearest[a], found.leave, a, found.leave_face};
      if (furthest[a] < found.leave) found = {found.enter, furthest[a], found.enter_face, a};
    }
    return found;
  }

  template <class Resources>
  HOST_DEVICE void trace(Ray& ray, const Resources& resources) const {
    const Crossing data =
        cross(ray, look.shown.low, min(glm::vec3(look.shown.high), glm::vec3(size)));
    const Crossing hole = cross(ray, look.hole.low, look.hole.high);
    const bool split = hole.hits() && hole.enter < data.leave && hole.leave > data.enter;
    for (int part = 0; part < (split ? 2 : 1); ++part) {
      Crossing span = data;
      if (split && part == 0) span.leave = hole.enter;
      if (part == 1) span = {hole.leave, data.leave, hole.leave_face};
      march(ray, span, resources);
    }
  }

  HOST_DEVICE Dim3 voxel_at(glm::vec3 position) const {
    return clamp(position, glm::vec3(look.shown.low), glm::vec3(look.shown.high) - 0.5F);
  }

 private:
  static constexpr float opaque = 0.98F;
  static constexpr float surface_alpha = 0.3F;

  HOST_DEVICE static glm::vec3 unit(int axis) { return {axis == 0, axis == 1, axis == 2}; }

  HOST_DEVICE bool reached(glm::vec3 position) const { return all(lessThan(position, reach)); }

  template <class Resources>
  HOST_DEVICE void march(Ray& ray, const Crossing& span, const Resources& resources) const {
    if (!span.hits()) return;
    constexpr float brick = Voxels::brick;
    const glm::ivec3 bricks(Voxels::bricks(size));
    const float first = span.enter + ray.jitter;
    const int steps = static_cast<int>(ceilf(span.leave - first));
    const glm::vec3 start = ray.origin + direction * first;
    const glm::vec3 ahead(greaterThan(direction, glm::vec3(0)));

    for (int step = 0; step < steps && ray.colour.w < opaque;) {
      const glm::vec3 here = start + direction * static_cast<float>(step);
      const glm::ivec3 index = clamp(glm::ivec3(here * (1 / brick)), glm::ivec3(0), bricks - 1);
      const glm::vec3 to_exit = ((glm::vec3(index) + ahead) * brick - here) * inverse;
      const float inside = glm::min(to_exit.x, glm::min(to_exit.y, to_exit.z));
      const int end =
          glm::min(steps, step + 1 + static_cast<int>(glm::clamp(inside, 0.0F, 4 * brick)));
      const float peak = resources.peaks[linear<std::size_t>(Dim3(index), Dim3(bricks))];
      if (peak <= look.threshold * 65535) step = end;
      for (; step < end && ray.colour.w < opaque; ++step) {
        add_sample(ray, span, first + static_cast<float>(step), resources);
      }
    }
  }

  template <class Resources>
  HOST_DEVICE void add_sample(Ray& ray, const Crossing& span, float along,
                              const Resources& resources) const {
    const glm::vec3 position = ray.origin + direction * along;
    const float value = resources.value(position);
    if (value <= look.threshold) return;
    const float entry =
        saturate((value - look.threshold) / (look.ceiling - look.threshold)) * (transfer_size - 1);
    const int below = glm::min(static_cast<int>(entry), transfer_size - 2);
    const glm::vec4* table = transfer.in(resources.tables);
    const glm::vec4 material =
        mix(table[below], table[below + 1], entry - static_cast<float>(below));

    // Where the data is cut open, the cut is the surface, whatever the gradient says.
    const bool on_cut = along < span.enter + 2;
    glm::vec3 normal = unit(span.enter_face);
    float definite = 1;  // Flat regions have no direction to light them by.
    if (!on_cut) {
      for (int a = 0; a < 3; ++a) {
        const float ahead = resources.value(position + unit(a));
        normal[a] = (hurried ? 2 * (ahead - value) : ahead - resources.value(position - unit(a))) /
                    spacing[a];
      }
      const float steepness = length(normal);
      definite = saturate(steepness * 100);
      normal /= steepness + 1e-12F;
    }
    const float diffuse = glm::mix(0.95F, 0.48F + 0.64F * fabsf(dot(normal, light)), definite);
    float gloss = dot(normal, halfway);
    for (int i = 0; i < 5; ++i) gloss *= gloss;

    const Colour colour = reached(position) ? Colour(material)
                                            : mix(Colour(0.95F), look.unreached_colour, ray.stripe);
    const float weight = material.w * (1 - ray.colour.w);
    if (!ray.has_surface && ray.colour.w + weight > surface_alpha) {
      ray.has_surface = true;
      const float back =
          on_cut ? along - span.enter - 0.01F : 1 - (surface_alpha - ray.colour.w) / weight;
      ray.surface = position - direction * back;
      ray.normal = normal;
    }
    ray.colour += paint(min(colour * diffuse + 0.2F * gloss * definite, 1.0F), weight);
    ray.light += glm::min(diffuse, 1.0F) * weight;
  }

  /// How much of a sample at `position`, on a surface with this normal, is on a ruled line.
  HOST_DEVICE float on_rule(glm::vec3 position, glm::vec3 normal) const {
    if (look.ruled.x == 0 || !reached(position)) return 0;
    const glm::vec3 period(look.ruled);
    const glm::vec3 apart = abs(position - floor(position / period + 0.5F) * period) * voxel_units;
    // Where a step across the page, and one down it, lead along the surface.

    const float facing = dot(normal, forward);
    const glm::vec3 slide = forward / copysignf(glm::max(fabsf(facing), 0.3F), facing);
    const glm::vec3 across = page_right - slide * dot(normal, page_right);
    const glm::vec3 downward = page_down - slide * dot(normal, page_down);
    float strongest = 0;
    for (int a = 0; a < 3; ++a) {
      // A surface that runs along a boundary plane meets it in a patch, not a line.
      const float crossing = sqrtf(glm::max(1 - normal[a] * normal[a], 1e-4F));
      const float covered = saturate(
          (0.6F - apart[a] / length(glm::vec2(across[a], downward[a]) + 1e-6F)) / units_per_sample +
          0.5F);
      strongest = glm::max(strongest, covered * rule_strength[a] * saturate(crossing * 4 - 0.5F));
    }
    return strongest;
  }

  HOST_DEVICE Colour tint_at(glm::vec3 position) const {
    Thread thread;
    thread.block = voxel_at(position) / look.launch.block % look.launch.grid;
    return look.tint.of(thread);
  }

  HOST_DEVICE Shade with_launch(const Ray& ray) const {
    Colour colour(ray.colour);
    if (ray.has_surface && reached(ray.surface)) {
      if (look.tint_strength > 0)
        colour = mix(colour, tint_at(ray.surface) * ray.light, look.tint_strength);
      colour *= 1 - 0.75F * on_rule(ray.surface, ray.normal);
    }
    // A ray stops just short of opaque.
    return Shade(colour, ray.colour.w) / (ray.colour.w >= opaque ? ray.colour.w : 1.0F);
  }

  HOST_DEVICE Shade wall(const Ray& ray, const Crossing& walls) const {
    const glm::vec3 position = ray.origin + direction * walls.leave;
    const glm::vec3 centre = glm::vec3(voxel_at(position)) + 0.5F;
    Colour colour = look.wall_colour * (1 - 0.03F * static_cast<float>(2 - walls.leave_face));
    if (!reached(centre) && all(lessThan(centre, glm::vec3(size)))) {
      return {mix(colour, look.unreached_colour, 0.1F + 0.25F * ray.stripe), 1};
    }
    const glm::vec3 normal = unit(walls.leave_face);
    return {mix(colour, look.rule_colour, on_rule(mix(position, centre, normal), normal)), 1};
  }
};

VolumeShader prepare(const VolumePicture& picture, const Resolution& resolution, Tables& tables);

}  // namespace dim3viz
