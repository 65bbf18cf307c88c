#pragma once

// The ways of turning a ray's samples into a colour. `march` feeds them.

#include "raster/volume/march.h"
#include "raster/volume/medium.h"

namespace dim3viz {

inline constexpr float surface_alpha = 0.3F;

/// What one ray has met.
template <class R>
struct Sighting {
  Vec4<R> colour{R{}};
  R light{};  ///< What `colour` would be if every voxel were white.
  /// The place that the eye takes for the surface: where the ray passes `surface_alpha`, or else
  /// the last that it saw. Lines and tints go there, and picking finds it.
  Vec3<R> surface{R{}};
  R face = spread<R>(-1);  ///< The axis of the cut that `surface` lies on, if any.
  R steps{};

  HOST_DEVICE Mask<R> has_surface() const { return colour.w >= surface_alpha; }

  /// A ray stops just short of opaque.
  HOST_DEVICE void round_up(float opaque) {
    const Mask<R> stopped = colour.w >= opaque;
    const R gain = stopped ? 1 / colour.w : 1.0F;
    light *= gain;
    colour = {Vec3<R>(colour) * gain, stopped ? 1.0F : colour.w};
  }
};

/// What all gatherers share. A lane whose samples were not taken must come out as it went in.
template <class R, class Field>
struct Gatherer {
  const Rays& rays;
  const Transfer& transfer;
  const Lamp& lamp;
  const Field& field;
  const RaySpan<R>& span;
  Sighting<R>& seen;

  HOST_DEVICE Vec3<R> position(R step) const { return span.start + rays.direction * step; }

  /// Where the data is cut open, the cut is the surface, whatever the gradient says.
  HOST_DEVICE static Mask<R> on_cut(R step) { return step < 1.75F; }

  HOST_DEVICE Lighting<R> lighting(Mask<R> wanted, R step, Mask<R> cut) const {
    Vec3<R> differences = Lamp::cliff(span.face);
    if (const Mask<R> sloped = wanted && !cut; some(sloped))
      differences = choose<R>(sloped, field.differences(position(step), sloped), differences);
    return lamp.shine(differences);
  }

  HOST_DEVICE void mark_surface(Mask<R> found, R step, Mask<R> cut) const {
    seen.surface = choose<R>(found, position(cut ? 0.01F - span.lead : step), seen.surface);
    seen.face = found ? (cut ? span.face : -1.0F) : seen.face;
  }

  /// `sum` is a colour times its weight, and that weight.
  HOST_DEVICE void lay(Vec4<R> sum, const Lighting<R>& lit) const {
    const Vec3<R> colour = Vec3<R>(sum) * (1 / greater(sum.w, 1e-12F));
    seen.colour += Vec4<R>(lit.on(colour) * sum.w, sum.w);
    seen.light += lesser(lit.diffuse, 1.0F) * sum.w;
  }
};

/// Gives `gather.add_step(counts, step, value, before)` those of a batch's steps that are not
/// clear.
template <class R, class Gather>
HOST_DEVICE void add_each(Batch<R> batch, const Gather& gather) {
  for (int i = 0; i < batch_size; ++i) {
    const Vec4<R> v = batch.values;
    const Mask<R> counts = !gather.done() && v.x != not_taken &&
                           greater(v.x, batch.before) > gather.transfer.threshold;
    if (some(counts)) gather.add_step(counts, batch.first, v.x, batch.before);
    // Indexing by a variable would move the values out of a GPU's registers.
    batch = {batch.first + 1, v.x, {v.y, v.z, v.w, v.w}};
  }
}

/// Takes each sample to stand for its whole step, as the usual ray marcher does. A gradient costs
/// six fetches, so it takes none for a sample that hardly shows, and one for a batch that is
/// smooth.
template <class R, class Field>
struct QuickGatherer : Gatherer<R, Field> {
  static constexpr float opaque = 0.98F;

  HOST_DEVICE Mask<R> done() const { return this->seen.colour.w >= opaque; }

  HOST_DEVICE void add(const Batch<R>& batch) const {
    const Transfer& transfer = this->transfer;
    const R alpha = this->seen.colour.w;
    Vec4<R> sum(R{});
    R moment{};
    const auto add_sample = [&](float offset, R value) {
      const Vec4<R> material = transfer.material(transfer.place(value), this->field.tables);
      const R hidden = alpha + sum.w;
      const R weight =
          value > transfer.threshold && hidden < opaque ? material.w * (1 - hidden) : 0.0F;
      sum += Vec4<R>(Vec3<R>(material) * weight, weight);
      moment += offset * weight;
      return weight;
    };
    const Vec4<R> weights{add_sample(0, batch.values.x), add_sample(1, batch.values.y),
                          add_sample(2, batch.values.z), add_sample(3, batch.values.w)};
    if (const Mask<R> shows = sum.w > 1e-6F; some(shows))
      lay_batch(shows, batch, sum, weights, batch.first + moment / greater(sum.w, 1e-6F));
  }

 private:
  /// `middle` is the step that shows most.
  HOST_DEVICE void lay_batch(Mask<R> shows, const Batch<R>& batch, Vec4<R> sum, Vec4<R> weights,
                             R middle) const {
    const R wanted = surface_alpha - this->seen.colour.w;
    if (const Mask<R> hazy = shows && wanted > 0; some(hazy)) {
      this->mark_surface(hazy,
                         wanted < sum.w ? batch.first + steps_to_gather(wanted, weights) : middle,
                         batch.first < 0);
    }
    if constexpr (Sloped<Field>) {
      this->lay(sum, lighting_of_all(batch.first, weights * (1 / sum.w)));
      return;
    }
    const Vec4<R> v = batch.values;
    const Mask<R> smooth =
        greater(largest(v), v.w) - lesser(smallest(v), v.w) < this->transfer.smooth;
    const R faint = lesser(0.01F + 0.03F * sum.w, 0.1F * sum.w);
    const Integers<R> strong = (weights.x > faint ? 1 : 0) | (weights.y > faint ? 2 : 0) |
                               (weights.z > faint ? 4 : 0) | (weights.w > faint ? 8 : 0);
    const Mask<R> alone = smooth || (strong & (strong - 1)) == 0;
    this->lay(choose<R>(shows, sum, Vec4<R>(R{})),
              mean_lighting(alone ? middle : batch.first, shows ? (alone ? 1 : strong) : 0,
                            {alone ? 1.0F : weights.x, weights.y, weights.z, weights.w}));
  }

  /// Where a gradient is one fetch, it is quickest to send all four together.
  HOST_DEVICE Lighting<R> lighting_of_all(R first, Vec4<R> shares) const {
    const auto differences = [&](R step, R share) {
      return share > 0 ? this->field.differences(this->position(step), true) : Vec3<R>(R{});
    };
    std::array found{differences(first, shares.x), differences(first + 1, shares.y),
                     differences(first + 2, shares.z), differences(first + 3, shares.w)};
    if (this->on_cut(first)) {
      for (int i = 0; i < batch_size; ++i)
        found[i] = this->on_cut(first + as_floats(i)) ? Lamp::cliff(this->span.face) : found[i];
    }
    Lighting<R> mean{};
    for (int i = 0; i < batch_size; ++i) {
      const Lighting<R> lit = this->lamp.shine(found[i]);
      mean = {mean.diffuse + lit.diffuse * shares[i], mean.gloss + lit.gloss * shares[i]};
    }
    return mean;
  }

  /// Of the samples whose bits are set. Each lane goes straight to its next one, so that the lanes
  /// light them together.
  HOST_DEVICE Lighting<R> mean_lighting(R first, Integers<R> bits, Vec4<R> weights) const {
    R diffuse{}, gloss{}, total = spread<R>(1e-20F);
    do {
      const auto pick = [bits](auto v) {
        const R early = (bits & 1) != 0 ? v.x : v.y, late = (bits & 4) != 0 ? v.z : v.w;
        return (bits & 3) != 0 ? early : late;
      };
      const R step = first + pick(glm::vec4(0, 1, 2, 3)), weight = bits != 0 ? pick(weights) : 0.0F;
      const Lighting<R> lit = this->lighting(bits != 0, step, this->on_cut(step));
      diffuse += lit.diffuse * weight;
      gloss += lit.gloss * weight;
      total += weight;
      bits &= bits - 1;
    } while (some(bits != 0));
    const R share = 1 / total;
    return {diffuse * share, gloss * share};
  }

  HOST_DEVICE static R steps_to_gather(R wanted, Vec4<R> weights) {
    const Mask<R> late = wanted > weights.x + weights.y;
    const Vec2<R> pair{late ? weights.z : weights.x, late ? weights.w : weights.y};
    const R left = wanted - (late ? weights.x + weights.y : 0.0F);
    const Mask<R> second = left > pair.x;
    return (late ? 1.5F : -0.5F) + (second ? 1.0F : 0.0F) +
           saturate((second ? left - pair.x : left) / (second ? pair.y : pair.x));
  }
};

/// Integrates the transfer function between one sample and the next, and lights the place in the
/// step that shows most. The colour then hardly depends on where the samples fall: no bands.
template <class R, class Field>
struct FineGatherer : Gatherer<R, Field> {
  static constexpr float opaque = 0.995F;

  HOST_DEVICE Mask<R> done() const { return this->seen.colour.w >= opaque; }

  HOST_DEVICE void add(const Batch<R>& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(Mask<R> counts, R step, R value, R before) const {
    const Transfer& transfer = this->transfer;
    if (const Mask<R> unknown = counts && step != 0 && before == not_taken; some(unknown))
      before = unknown ? this->field.value(this->position(step - 1)) : before;
    const R from = transfer.place(step == 0 ? value : before), to = transfer.place(value);
    // Only the part of the step above the threshold is divided up.
    const R crossing = from / (from - to);
    const R begin = counts && from < 0 ? crossing : 0.0F, end = counts && to < 0 ? crossing : 1.0F;
    const R pieces = lesser(floored(magnitude(to - from) * (end - begin) * 20) + 1, 12.0F);
    const R length = (end - begin) / pieces;

    Vec4<R> sum(R{});
    R moment{};
    for (int piece = 0; some(counts && as_floats(piece) < pieces); ++piece) {
      const R along = begin + (as_floats(piece) + 0.5F) * length;
      const R place = blend(from, to, along), alpha = this->seen.colour.w + sum.w;
      const R opacity = opacity_of(transfer.depth(place, this->field.tables) * length);
      const R weight = counts && as_floats(piece) < pieces ? opacity * (1 - alpha) : 0.0F;
      if (const Mask<R> hazy = alpha < surface_alpha && weight > 0; some(hazy)) {
        const R part = lesser((surface_alpha - alpha) / weight, 1.0F);
        this->mark_surface(hazy, step - 1 + along + (part - 0.5F) * length, this->on_cut(step));
      }
      sum += Vec4<R>(Vec3<R>(transfer.material(place, this->field.tables)) * weight, weight);
      moment += along * weight;
    }
    const Mask<R> shows = sum.w > 1e-6F;
    if (!some(shows)) return;
    // What shows through a cut's face is lit as that face, or every edge behind it would blot it.
    const Mask<R> cut = this->on_cut(step) || (this->seen.face >= 0 && this->seen.colour.w > 0.6F);
    this->lay(choose<R>(shows, sum, Vec4<R>(R{})),
              this->lighting(shows, greater(step - 1 + moment / sum.w, 1.75F), cut));
  }
};

template <class R, class Field>
struct IsosurfaceGatherer : Gatherer<R, Field> {
  static constexpr float opaque = 1;

  HOST_DEVICE Mask<R> done() const { return this->seen.colour.w > 0; }

  HOST_DEVICE void add(const Batch<R>& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(Mask<R> counts, R step, R value, R /*before*/) const {
    const Transfer& transfer = this->transfer;
    const auto inside = [&](R at) {
      return this->field.value(this->position(at)) > transfer.threshold;
    };
    // A cut through the inside is capped, and the cap shows the values.
    const Mask<R> cut = step == 0 && inside(-this->span.lead);
    R outside = greater(step - 1, -this->span.lead), within = step;
    for (int halving = 0; halving < 7; ++halving) {
      const R middle = (outside + within) / 2;
      const Mask<R> in = inside(middle);
      within = in ? middle : within;
      outside = in ? outside : middle;
    }
    this->mark_surface(counts, within, cut);
    const Vec3<R> colour(transfer.material(cut ? transfer.place(value) : 0.0F, this->field.tables));
    const R weight = counts ? 1.0F : 0.0F;
    this->lay({colour * weight, weight}, this->lighting(counts, within, cut));
  }
};

template <class R, class Field>
struct BrightestGatherer : Gatherer<R, Field> {
  static constexpr float opaque = 1;

  // `light` holds the brightest place so far.
  HOST_DEVICE Mask<R> done() const { return this->seen.light >= 1; }

  HOST_DEVICE void add(const Batch<R>& batch) const { add_each(batch, *this); }

  HOST_DEVICE void add_step(Mask<R> counts, R step, R value, R /*before*/) const {
    Sighting<R>& seen = this->seen;
    const R place = saturate(this->transfer.place(value)), alpha = saturate(place * 5);
    const Mask<R> brighter = counts && place > seen.light;
    if (!some(brighter)) return;
    this->mark_surface(brighter, step, Mask<R>{});
    seen.light = brighter ? place : seen.light;
    const Vec3<R> colour(this->transfer.material(place, this->field.tables));
    seen.colour = choose<R>(brighter, {colour * alpha, alpha}, seen.colour);
  }
};

}  // namespace dim3viz
