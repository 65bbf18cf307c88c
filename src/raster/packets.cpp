#include "raster/packets.h"

#include "raster/packet_queue.h"

namespace dim3viz {
namespace {

constexpr int rays_in_square = square_side * square_side;
constexpr int packets_in_square = rays_in_square / packet_size;
constexpr int packet_width = packet_size == 4 ? 2 : 4, packet_height = packet_size / packet_width;

using Sightings = std::array<Sighting<Floats>, packets_in_square>;

/// Marches many rays, as `march` does one. Neighbours soon part ways, which would leave most lanes
/// idle. So each ray queues for its next piece of work, and packets are made anew from the queues.
template <template <class, class> class Gather, class Field>
class Marchers {
 public:
  Marchers(const RayCaster& caster, const Field& field, Sightings& sightings)
      : caster_(&caster), field_(&field), sightings_(&sightings) {}

  void start(int packet, Ints wanted, const RaySpan<Floats>& span) {
    const Ray ray{span, walk_along(caster_->rays, span, field_->clearance),
                  as_floats(packet * packet_size + lane_numbers())};
    if (const Ints going =
            wanted && ray.walk.goes_on() && !gatherer(span, (*sightings_)[packet]).done();
        some(going))
      leaping_.push(going, ray);
  }

  [[gnu::noinline, gnu::flatten]] void finish() {
    while (!leaping_.empty() || !sampling_.empty()) {
      leaping_.drain([this](Ints lanes, const Ray& ray) { leap(lanes, ray); });
      sampling_.drain([this](Ints lanes, const Ray& ray) { sample(lanes, ray); });
      gathering_.drain([this](Ints lanes, const Sampled& ray) { gather(lanes, ray); });
    }
  }

 private:
  struct Ray {
    RaySpan<Floats> span;
    Walk<Floats> walk;
    Floats number;  ///< In the square.
  };

  struct Sampled {
    Ray ray;
    Batch<Floats> batch;
  };

  Gather<Floats, Field> gatherer(const RaySpan<Floats>& span, Sighting<Floats>& seen) const {
    return {{caster_->rays, caster_->transfer, caster_->lamp, *field_, span, seen}};
  }

  void leap(Ints lanes, Ray ray) {
    const Ints landed =
        ray.walk.leap(lanes, Leaper<Floats>(caster_->rays, ray.span, field_->clearance));
    sampling_.push(landed, ray);
    leaping_.push(lanes && !landed && ray.walk.goes_on(), ray);
  }

  void sample(Ints lanes, Ray ray) {
    const Batch<Floats> batch = ray.walk.sample(caster_->rays, ray.span, *field_);
    const Ints matters = batch.matters(caster_->transfer.threshold);
    gathering_.push(lanes && matters, {ray, batch});
    leaping_.push(lanes && !matters && ray.walk.goes_on(), ray);
  }

  void gather(Ints lanes, const Sampled& sampled) {
    constexpr int fields = sizeof(Sighting<Floats>) / sizeof(Floats);
    const Ray& ray = sampled.ray;
    auto* const all = reinterpret_cast<float*>(sightings_);
    const Ints number = truncated(ray.number);
    const auto places = stored((number & -packet_size) * fields + (number & (packet_size - 1)));
    Sighting<Floats> seen;
    auto* const own = reinterpret_cast<float*>(&seen);
    for (int lane = 0; lane < packet_size; ++lane) {
      for (int i = 0; i < fields; ++i)
        own[i * packet_size + lane] = all[places[lane] + i * packet_size];
    }
    const auto gather = gatherer(ray.span, seen);
    gather.add(sampled.batch);
    for (int lane = 0; lane < packet_size; ++lane) {
      for (int i = 0; i < fields; ++i)
        all[places[lane] + i * packet_size] = own[i * packet_size + lane];
    }
    const Ints going = lanes && !gather.done() && ray.walk.goes_on();
    const Ints inside = ray.walk.before > caster_->transfer.threshold;
    sampling_.push(going && inside, ray);
    leaping_.push(going && !inside, ray);
  }

  const RayCaster* caster_;
  const Field* field_;
  Sightings* sightings_;
  PacketQueue<Ray, rays_in_square> leaping_, sampling_;
  PacketQueue<Sampled, rays_in_square> gathering_;
};

/// The patches of a square, in packets that are as nearly square as they can be.
class Square {
 public:
  Square(glm::ivec2 corner, glm::ivec2 size)
      : corner_(corner),
        across_((size.x + packet_width - 1) / packet_width),
        count_(across_ * ((size.y + packet_height - 1) / packet_height)) {}

  int count() const { return count_; }

  Vec2<Floats> patches(int packet) const {
    const Ints lane = lane_numbers();
    return Vec2<Floats>(as_floats(lane % packet_width), as_floats(lane / packet_width)) +
           glm::vec2(corner_ + place(packet));
  }

  void store(int packet, const Vec4<Floats>& shade, SquareOfShades& shades) const {
    const glm::ivec2 first = place(packet);
    for (int lane = 0; lane < packet_size; ++lane) {
      shades[(first.y + lane / packet_width) * square_side + first.x + lane % packet_width] = {
          shade.x[lane], shade.y[lane], shade.z[lane], shade.w[lane]};
    }
  }

 private:
  glm::ivec2 place(int packet) const {
    return {packet % across_ * packet_width, packet / across_ * packet_height};
  }

  glm::ivec2 corner_;
  int across_, count_;
};

/// As `RayCaster::trace`, for the `sample(packet)` of each packet that is `wanted(packet)`.
template <template <class, class> class Gather, class Field>
void trace_all(const RayCaster& caster, const Field& field, int packets, float lead,
               const auto& sample, const auto& wanted, Sightings& sightings) {
  std::fill_n(sightings.begin(), packets, Sighting<Floats>{});
  Marchers<Gather, Field> marchers(caster, field, sightings);
  for (int part = 0; part < caster.parts(); ++part) {
    for (int packet = 0; packet < packets; ++packet) {
      marchers.start(packet, wanted(packet),
                     caster.span<true>(caster.rays.origin(sample(packet)), lead, part));
    }
    marchers.finish();
  }
  for (int packet = 0; packet < packets; ++packet)
    sightings[packet].round_up(Gather<Floats, Field>::opaque);
}

void shade(const QuickVolumeShader& shader, const HostResources& field, int /*fine*/,
           const Square& square, SquareOfShades& shades) {
  Sightings sightings;
  const auto sample = [&](int packet) { return square.patches(packet); };
  trace_all<QuickGatherer>(
      shader, field, square.count(), 0.5F, sample, [](int) { return ~Ints{}; }, sightings);
  for (int packet = 0; packet < square.count(); ++packet) {
    const Vec2<Floats> at = sample(packet);
    square.store(packet, shader.finish(sightings[packet], shader.rays.origin(at), at, field),
                 shades);
  }
}

void shade(const VolumeShader& shader, const HostResources& resources, int fine,
           const Square& square, SquareOfShades& shades) {
  using Mean = PatchMean<Floats>;
  const FilledField<HostResources> field{resources, shader.overlay};
  const Technique technique = shader.overlay.look.technique;
  const int count = square.count();
  Sightings sightings;
  std::array<Mean, packets_in_square> means;
  for (int taken = 0; taken < fine * fine; ++taken) {
    const float lead = Mean::lead(fine, taken);
    const auto sample = [&](int packet) {
      return Mean::sample(square.patches(packet), fine, taken);
    };
    const auto wanted = [&](int packet) { return !means[packet].settled; };
    if (technique == Technique::isosurface) {
      trace_all<IsosurfaceGatherer>(shader, field, count, lead, sample, wanted, sightings);
    } else if (technique == Technique::brightest) {
      trace_all<BrightestGatherer>(shader, field, count, lead, sample, wanted, sightings);
    } else {
      trace_all<FineGatherer>(shader, field, count, lead, sample, wanted, sightings);
    }
    for (int packet = 0; packet < count; ++packet) {
      if (!some(wanted(packet))) continue;
      const Sighting<Floats>& seen = sightings[packet];
      means[packet].add(fine, taken, shader.shade_of(seen, sample(packet), taken, field), seen);
    }
  }
  for (int packet = 0; packet < count; ++packet) square.store(packet, means[packet].sum, shades);
}

}  // namespace

// All that it calls is inlined, unless it has vectors in its type. Otherwise the linker might give
// the rest of the program a copy that needs this file's instructions.
template <int lanes, class Shader>
[[gnu::flatten]] void shade_square(const Shader& shader, const HostResources& resources, int fine,
                                   glm::ivec2 corner, glm::ivec2 size, SquareOfShades& shades) {
  shade(shader, resources, fine, Square(corner, size), shades);
}

template void shade_square<packet_size>(const QuickVolumeShader&, const HostResources&, int,
                                        glm::ivec2, glm::ivec2, SquareOfShades&);
template void shade_square<packet_size>(const VolumeShader&, const HostResources&, int, glm::ivec2,
                                        glm::ivec2, SquareOfShades&);

}  // namespace dim3viz
