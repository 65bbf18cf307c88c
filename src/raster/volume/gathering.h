#pragma once

// The ways of turning a ray's samples into a colour. `march` feeds them.

#include "raster/volume/medium.h"

namespace dim3viz {

/// What one ray has met.
struct Sighting {
  static constexpr float surface_alpha = 0.3F;

  Shade colour{0};
  float light = 0;  ///< What `colour` would be if every voxel were white.
  /// The place that the eye takes for the surface: where the ray passes `surface_alpha`, or else
  /// the last that it saw. Lines and tints go there, and picking finds it.
  glm::vec3 surface{0};
  int face = -1;  ///< The axis of the cut that `surface` lies on, if any.
  int steps = 0;

  HOST_DEVICE bool has_surface() const { return colour.w >= surface_alpha; }
};

/// What all gatherers share.
template <class Field>
struct Gatherer {
  const Rays& rays;
  const Transfer& transfer;
  const Lamp& lamp;
  const Field& field;
  const RaySpan& span;
  Sighting& seen;

  HOST_DEVICE glm::vec3 position(float step) const { return span.start + rays.direction * step; }

  /// Where the data is cut open, the cut is the surface, whatever the gradient says.
  HOST_DEVICE static bool on_cut(float step) { return step < 1.75F; }

  HOST_DEVICE Lighting lighting(float step) const {
    return on_cut(step) ? lamp.shine(unit(span.face))
                        : lamp.shine_on_slope(field.differences(position(step)));
  }

  HOST_DEVICE void mark_surface(float step, bool cut) const {
    seen.surface = position(cut ? 0.01F - span.lead : step);
    seen.face = cut ? span.face : -1;
  }

  HOST_DEVICE void lay(Colour colour, float weight, const Lighting& lit) const {
    seen.colour += paint(lit.on(colour), weight);
    seen.light += lesser(lit.diffuse, 1.0F) * weight;
  }

  HOST_DEVICE float known(float step, float value, float before) const {
    if (step == 0) return value;
    return before == Batch::not_taken ? field.value(position(step - 1)) : before;
  }
};

/// Gives `gather.add_step(step, value, before)` those of a batch's steps that are not clear.
template <class Gather>
HOST_DEVICE void add_each(Batch batch, const Gather& gather) {
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it counts small whole numbers, which are exact.
  for (float step = batch.first; step < batch.first + Batch::size && !gather.done(); ++step) {
    const glm::vec4 v = batch.values;
    if (v.x != Batch::not_taken && greater(v.x, batch.before) > gather.transfer.threshold)
      gather.add_step(step, v.x, batch.before);
    // Indexing by a variable would move the values out of a GPU's registers.
    batch.before = v.x;
    batch.values = {v.y, v.z, v.w, 0};
  }
}

/// Takes each sample to stand for its whole step, as the usual ray marcher does. A gradient costs
/// six fetches, so it takes none for a sample that hardly shows, and one for a batch that is
/// smooth.
template <class Field>
struct QuickGatherer : Gatherer<Field> {
  static constexpr float opaque = 0.98F;

  HOST_DEVICE bool done() const { return this->seen.colour.w >= opaque; }

  HOST_DEVICE void add(const Batch& batch) const {
    const Transfer& transfer = this->transfer;
    const float alpha = this->seen.colour.w;
    Shade sum(0);
    float moment = 0;
    const auto add_sample = [&](float offset, float value) {
      const glm::vec4 material = transfer.material(transfer.place(value), this->field.tables);
      const float hidden = alpha + sum.w;
      const float weight =
          value > transfer.threshold && hidden < opaque ? material.w * (1 - hidden) : 0;
      sum += paint(Colour(material), weight);
      moment += offset * weight;
      return weight;
    };
    const glm::vec4 weights{add_sample(0, batch.values.x), add_sample(1, batch.values.y),
                            add_sample(2, batch.values.z), add_sample(3, batch.values.w)};
    if (sum.w > 1e-6F) lay_batch(batch, sum, weights, batch.first + moment / sum.w);
  }

 private:
  /// `middle` is the step that shows most.
  HOST_DEVICE void lay_batch(const Batch& batch, Shade sum, glm::vec4 weights, float middle) const {
    if (const float wanted = Sighting::surface_alpha - this->seen.colour.w; wanted > 0) {
      this->mark_surface(wanted < sum.w ? batch.first + steps_to_gather(wanted, weights) : middle,
                         batch.first < 0);
    }
    const glm::vec4 v = batch.values;
    const bool smooth = greater(largest(v), v.w) - lesser(smallest(v), v.w) < this->transfer.smooth;
    const glm::uvec4 shows(
        greaterThan(weights, glm::vec4(lesser(0.01F + 0.03F * sum.w, 0.1F * sum.w))));
    const unsigned wanted = smooth ? 0 : shows.x | shows.y << 1U | shows.z << 2U | shows.w << 3U;
    const bool alone = (wanted & (wanted - 1)) == 0;
    this->lay(Colour(sum) / sum.w, sum.w,
              mean_lighting(alone ? middle : batch.first, alone ? 1 : wanted,
                            alone ? glm::vec4(1) : weights));
  }

  /// Of the samples whose bits are set. Each thread of a warp goes straight to its next one, so
  /// that they light them together.
  HOST_DEVICE Lighting mean_lighting(float first, unsigned bits, glm::vec4 weights) const {
    glm::vec3 sum(0);
    do {
      const auto pick = [bits](glm::vec4 v) {
        const float early = (bits & 1U) != 0 ? v.x : v.y, late = (bits & 4U) != 0 ? v.z : v.w;
        return (bits & 3U) != 0 ? early : late;
      };
      const Lighting lit = this->lighting(first + pick({0, 1, 2, 3}));
      sum += glm::vec3(lit.diffuse, lit.gloss, 1) * pick(weights);
      bits &= bits - 1;
    } while (bits != 0);
    return {sum.x / sum.z, sum.y / sum.z};
  }

  HOST_DEVICE static float steps_to_gather(float wanted, glm::vec4 weights) {
    const bool late = wanted > weights.x + weights.y;
    const glm::vec2 pair = late ? glm::vec2(weights.z, weights.w) : glm::vec2(weights);
    const float left = wanted - (late ? weights.x + weights.y : 0);
    const bool second = left > pair.x;
    return (late ? 1.5F : -0.5F) + (second ? 1.0F : 0.0F) +
           saturate((second ? left - pair.x : left) / (second ? pair.y : pair.x));
  }
};

/// Integrates the transfer function between one sample and the next, and lights the place in the
/// step that shows most. The colour then hardly depends on where the samples fall: no bands.
template <class Field>
struct FineGatherer : Gatherer<Field> {
  static constexpr float opaque = 0.995F;

  HOST_DEVICE bool done() const { return this->seen.colour.w >= opaque; }

  HOST_DEVICE void add(const Batch& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(float step, float value, float before) const {
    const Transfer& transfer = this->transfer;
    const float from = transfer.place(this->known(step, value, before)), to = transfer.place(value);
    // Only the part of the step above the threshold is divided up.
    const float crossing = from / (from - to);
    const float begin = from < 0 ? crossing : 0, end = to < 0 ? crossing : 1;
    const float pieces = lesser(floorf(fabsf(to - from) * (end - begin) * 20) + 1, 12.0F);
    const float length = (end - begin) / pieces;

    Shade sum(0);
    float moment = 0;
    for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
      const float along = begin + (static_cast<float>(piece) + 0.5F) * length;
      const float place = glm::mix(from, to, along), alpha = this->seen.colour.w + sum.w;
      const float weight =
          opacity_of(transfer.depth(place, this->field.tables) * length) * (1 - alpha);
      if (alpha < Sighting::surface_alpha && weight > 0) {
        const float part = lesser((Sighting::surface_alpha - alpha) / weight, 1.0F);
        this->mark_surface(step - 1 + along + (part - 0.5F) * length, this->on_cut(step));
      }
      sum += paint(Colour(transfer.material(place, this->field.tables)), weight);
      moment += along * weight;
    }
    if (!(sum.w > 1e-6F)) return;
    // What shows through a cut's face is lit as that face, or every edge behind it would blot it.
    const bool cut = this->on_cut(step) || (this->seen.face >= 0 && this->seen.colour.w > 0.6F);
    this->lay(Colour(sum) / sum.w, sum.w,
              this->lighting(cut ? 0 : greater(step - 1 + moment / sum.w, 1.75F)));
  }
};

template <class Field>
struct IsosurfaceGatherer : Gatherer<Field> {
  static constexpr float opaque = 1;

  HOST_DEVICE bool done() const { return this->seen.colour.w > 0; }

  HOST_DEVICE void add(const Batch& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(float step, float value, float /*before*/) const {
    const Transfer& transfer = this->transfer;
    const auto inside = [&](float at) {
      return this->field.value(this->position(at)) > transfer.threshold;
    };
    // A cut through the inside is capped, and the cap shows the values.
    const bool cut = step == 0 && inside(-this->span.lead);
    float outer = greater(step - 1, -this->span.lead), inner = step;
    for (int halving = 0; halving < 7; ++halving) {
      const float middle = (outer + inner) / 2;
      (inside(middle) ? inner : outer) = middle;
    }
    this->mark_surface(inner, cut);
    this->lay(Colour(transfer.material(cut ? transfer.place(value) : 0, this->field.tables)), 1,
              cut ? this->lighting(0)
                  : this->lamp.shine_on_slope(this->field.differences(this->seen.surface)));
  }
};

template <class Field>
struct BrightestGatherer : Gatherer<Field> {
  static constexpr float opaque = 1;

  // `light` holds the brightest place so far.
  HOST_DEVICE bool done() const { return this->seen.light >= 1; }

  HOST_DEVICE void add(const Batch& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(float step, float value, float /*before*/) const {
    const float place = saturate(this->transfer.place(value));
    if (place <= this->seen.light) return;
    this->mark_surface(step, false);
    this->seen.light = place;
    this->seen.colour =
        paint(Colour(this->transfer.material(place, this->field.tables)), saturate(place * 5));
  }
};

}  // namespace dim3viz
