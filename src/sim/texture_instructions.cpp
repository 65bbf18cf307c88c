#include <cstring>

#include "sim/filtering.h"
#include "sim/image_access.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

/// A fetch's `variant`. For a gather, the channel is added to it.
enum Fetch : std::uint8_t { at_base, at_level, gather };

/// By channel and lane.
using Channels = std::array<Words, 4>;

Spot spot_of(const Warp& warp, const Step& step, const Image& image, unsigned lane) {
  const std::vector<Slot>& slots = warp.block.program.operands[step.target].in;
  const Geometry geometry = geometry_of(step);
  Spot spot{.dimensions = geometry.coordinates};
  for (unsigned axis = 0; axis < geometry.coordinates; ++axis)
    spot.place[axis] = warp.in(slots[axis]).as<float>(lane);
  if (geometry.layered)
    spot.layer = std::min(warp.in(slots[geometry.coordinates]).low[lane], 0xffffU);
  return geometry.cube
             ? on_cube(spot.place, std::min(spot.layer, std::max(image.size[2] / 6, 1U) - 1))
             : spot;
}

/// Gives each of `lanes` the texel at `offset(lane)`, or zeros if that faults.
template <class Offset>
void read_texels(Warp& warp, const Image& image, Mask lanes, const Offset& offset,
                 Channels& texels) {
  Row addresses;
  Mask reading = 0;
  for (const unsigned lane : Lanes{lanes}) {
    addresses.set(lane, address::of_region(image.region) + offset(lane));
    reading |= offset(lane) != Tap::on_border ? bit(lane) : 0;
  }
  Request request(warp, {Access::load, Access::texture, Space::global, image.texel_bytes()},
                  addresses, reading);
  for (std::size_t i = 0; i < image.channels; ++i) {
    const auto read = [&]<class T>(T) {
      for (const unsigned lane : Lanes{request.lanes()})
        texels[i][lane] = read_at<T>(request[lane] + i * sizeof(T));
    };
    image.type.size == 4   ? read(std::uint32_t{})
    : image.type.size == 2 ? read(std::uint16_t{})
                           : read(std::uint8_t{});
    for (const unsigned lane : Lanes{lanes & ~request.lanes()})
      texels[i][lane] = has(reading, lane) ? 0 : border_bits(image, static_cast<unsigned>(i));
  }
  request.finish(0);
}

/// `tex1Dfetch` has no modes, and gives 0 outside the texture.
void look_up_texels(Warp& warp, const Step& step, Image image, Mask lanes, Channels& results) {
  const Words& indices = warp.in(warp.block.program.operands[step.target].in[0]).low;
  image.border_colour = {};
  read_texels(
      warp, image, lanes,
      [&](unsigned lane) {
        return indices[lane] < image.size[0]
                   ? image.offset + std::uint64_t{indices[lane]} * image.texel_bytes()
                   : Tap::on_border;
      },
      results);
  for (unsigned i = 0; i < image.channels; ++i) {
    for (const unsigned lane : Lanes{lanes}) results[i][lane] = unfiltered(image, results[i][lane]);
  }
}

/// The four texels that a linear filter would blend, in the order that `tld4` gives them.
void gather_texels(Warp& warp, const Step& step, Image image, Mask lanes, Channels& results) {
  const unsigned channel = step.variant - gather;
  if (channel >= image.channels) return;
  image.linear = true;
  std::array<Taps, warp_size> taps;
  for (const unsigned lane : Lanes{lanes})
    find_taps(image, spot_of(warp, step, image, lane), true, taps[lane]);
  for (unsigned i = 0; i < results.size(); ++i) {
    const unsigned corner = std::array{2, 3, 1, 0}[i];
    Channels texels;
    read_texels(
        warp, image, lanes, [&](unsigned lane) { return taps[lane][corner].offset; }, texels);
    for (const unsigned lane : Lanes{lanes})
      results[i][lane] = unfiltered(image, texels[channel][lane]);
  }
}

/// Between two levels, the second takes the place of a volume's second plane.
void find_mipmap_taps(const Warp& warp, const Step& step, const Image& image, unsigned lane,
                      Taps& taps) {
  const float wanted = warp.in(warp.block.program.operands[step.target].in.back()).as<float>(lane);
  const unsigned level = level_for(image, step.variant == at_level ? wanted : -image.level_bias);
  Spot spot = spot_of(warp, step, image, lane);
  if (spot.dimensions == 3 && level % 256 != 0)
    refuse(warp.block.program, warp.line, "a blend of two levels of a 3D mipmap");
  spot.weight = 256 - level % 256;
  find_taps(image.level(level / 256), spot, false, taps);
  if (level % 256 == 0) return;
  Taps next;
  spot.weight = level % 256;
  find_taps(image.level(level / 256 + 1), spot, false, next);
  std::copy_n(next.begin(), 4, &taps[4]);
}

void sample_texels(Warp& warp, const Step& step, Image image, Mask lanes, Channels& results) {
  image.normalised |= geometry_of(step).cube;
  const bool blends = image.linear || (image.blends_levels && image.levels > 1);
  std::array<Taps, warp_size> taps;
  std::array<Mask, 8> weighty{};
  for (const unsigned lane : Lanes{lanes}) {
    image.levels > 1 ? find_mipmap_taps(warp, step, image, lane, taps[lane])
                     : find_taps(image, spot_of(warp, step, image, lane), false, taps[lane]);
    for (unsigned corner = 0; corner < (blends ? 8 : 1); ++corner)
      weighty[corner] |= taps[lane][corner].weight != 0 ? bit(lane) : 0;
  }
  image.linear = blends;
  std::array<Channels, 8> texels;
  for (unsigned corner = 0; corner < weighty.size(); ++corner) {
    if (weighty[corner] == 0) continue;
    read_texels(
        warp, image, weighty[corner], [&](unsigned lane) { return taps[lane][corner].offset; },
        texels[corner]);
  }
  for (unsigned i = 0; i < image.channels; ++i) {
    for (const unsigned lane : Lanes{lanes}) {
      std::array<std::uint32_t, 8> bits{};
      for (unsigned corner = 0; corner < (image.linear ? 8 : 1); ++corner)
        bits[corner] = has(weighty[corner], lane) ? texels[corner][i][lane] : 0;
      results[i][lane] = blend(image, taps[lane], bits);
    }
  }
}

void fetch(Warp& warp, const Step& step, Mask lanes) {
  for_each_image(warp, step, lanes, [&](const Image& image, Mask same) {
    Channels results{};
    if (!step.from.is_float()) {
      look_up_texels(warp, step, image, same, results);
    } else if (step.variant >= gather) {
      gather_texels(warp, step, image, same, results);
    } else {
      sample_texels(warp, step, image, same, results);
    }
    for (unsigned i = 0; i < results.size(); ++i)
      assign(warp.out(step.out[i]).low, results[i], same);
  });
}

}  // namespace

Operands bind_image(Decoder& d, std::size_t index, Type coordinate) {
  d.step.number = d.take_one({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  const Geometry geometry = geometry_of(d.step);
  const unsigned first = geometry.layered ? 1 : 0;
  const ptx::Operand& place = d.operand(index);
  Decoder::require(place.kind == ptx::Operand::address && place.parts.size() == 2 &&
                   place.parts[1].parts.size() >= first + geometry.coordinates);
  d.step.base = d.source(place.parts[0]);
  Operands operands{.in = std::vector<Slot>(geometry.coordinates)};
  for (unsigned axis = 0; axis < geometry.coordinates; ++axis)
    operands.in[axis] = d.source(place.parts[1].parts[first + axis], coordinate);
  if (geometry.layered) operands.in.push_back(d.source(place.parts[1].parts[0]));
  return operands;
}

bool decode_image(Decoder& d) {
  if (d.name() != "tex" && d.name() != "tld4") return decode_surface(d);
  Step& step = d.step;
  step.variant = d.name() == "tld4" ? gather + d.take_one({"r", "g", "b", "a"})
                                    : d.take_any({"base", "level"}).value_or(0);
  step.type = d.take_type();
  step.from = d.take_type();
  Decoder::require(d.take("v4") && d.parts(0).size() == 4 && step.type.size == 4 &&
                   !step.type.pair && d.operand_count() == (step.variant == at_level ? 3 : 2));
  for (unsigned i = 0; i < 4; ++i) step.out[i] = d.destination(d.parts(0)[i]);
  Operands operands = bind_image(d, 1, step.from);
  if (step.variant == at_level) operands.in.push_back(d.source(2, ptx::f32));
  Decoder::require(step.from == ptx::f32 || operands.in.size() == 1);
  d.keep(std::move(operands));
  step.run = vectorised<fetch>();
  return true;
}

}  // namespace dim3viz::sim
