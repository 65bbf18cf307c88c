// Textures and surfaces.

#include <fmt/format.h>

#include <cstring>

#include "base/numbers.h"
#include "sim/addressing.h"
#include "sim/decoder.h"
#include "sim/filtering.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

struct Bound {
  const Image& image;
  unsigned region;

  Word address(Word offset) const { return address::of_region(region) + offset; }
};

/// Calls `use(bound, lanes)` for each object that the lanes name. Others read zero.
template <class Use>
void for_each_image(Warp& warp, const Step& step, Mask lanes, const Use& use) {
  Block& block = warp.block;
  const Row handles = warp.in(step.base);
  for (Mask rest = lanes; rest != 0;) {
    const Word handle = handles[first_of(rest)];
    const Mask same = alike(handles, rest, sizeof handle);
    rest &= ~same;
    const auto found = block.memory.images.find(handle);
    if (found != block.memory.images.end()) {
      use(Bound{found->second, found->second.region}, same);
      continue;
    }
    block.faults.add(
        {Code::out_of_bounds, warp.line, nowhere},
        [&] {
          return block.fault(Severity::error, warp.site(first_of(same)),
                             "uses a texture or surface object that does not exist.",
                             "dim3viz makes only the objects that are parameters of the kernel, or "
                             "fields of its parameters.");
        },
        std::popcount(same));
    for (const Slot slot : step.out) {
      if (slot >= 0) fill(warp.out(slot), same, [](unsigned) { return 0; });
    }
  }
}

/// Those beyond the instruction's dimensions are 0.
template <class T>
std::array<T, 3> coordinates(const Warp& warp, const Step& step, unsigned lane) {
  const std::vector<Slot>& slots = warp.block.program.operands[step.target].in;
  std::array<T, 3> place{};
  for (std::size_t axis = 0; axis < slots.size(); ++axis)
    place[axis] = std::bit_cast<T>(static_cast<std::uint32_t>(warp.in(slots[axis])[lane]));
  return place;
}

Taps taps_of(const Warp& warp, const Step& step, const Image& image, unsigned lane) {
  if (step.from.is_float()) {
    const auto dimensions = warp.block.program.operands[step.target].in.size();
    return find_taps(image, coordinates<float>(warp, step, lane),
                     static_cast<unsigned>(dimensions));
  }
  // `tex1Dfetch` has no modes, and gives 0 outside the texture.
  const auto index = coordinates<std::uint32_t>(warp, step, lane)[0];
  return {Tap{index < image.size[0] ? std::optional<Word>(index) : std::nullopt, 256}};
}

void fetch_from(Warp& warp, const Step& step, const Bound& bound, Mask lanes) {
  const Image& image = bound.image;
  std::array<Taps, warp_size> taps;
  for (const unsigned lane : Lanes{lanes}) taps[lane] = taps_of(warp, step, image, lane);
  std::array<std::array<std::array<std::uint32_t, 8>, 4>, warp_size> bits{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    Row addresses;
    Mask reading = 0;
    for (const unsigned lane : Lanes{lanes}) {
      const auto texel = taps[lane][corner].texel;
      addresses.set(lane, bound.address(texel.value_or(0) * image.texel_bytes()));
      reading |= texel ? bit(lane) : 0;
    }
    Request request(warp, {Access::load, Access::texture, Space::global, image.texel_bytes()},
                    addresses, reading);
    for (const unsigned lane : Lanes{request.lanes()}) {
      for (std::size_t i = 0; i < image.channels; ++i)
        std::memcpy(&bits[lane][i][corner], request[lane] + i * image.type.size, image.type.size);
    }
    request.finish(0);
  }
  for (unsigned i = 0; i < step.out.size(); ++i) {
    fill(warp.out(step.out[i]), lanes, [&](unsigned lane) {
      return i < image.channels ? blend(image, taps[lane], bits[lane][i]) : 0;
    });
  }
}

void fetch(Warp& warp, const Step& step, Mask lanes) {
  for_each_image(warp, step, lanes,
                 [&](const Bound& bound, Mask same) { fetch_from(warp, step, bound, same); });
}

enum Boundary : std::uint8_t { trap, clamp, zero };

void report_outside(Warp& warp, const Step& step, const Bound& bound, unsigned lane) {
  Block& block = warp.block;
  const auto [x, y, z] = coordinates<std::int32_t>(warp, step, lane);
  const auto [width, height, depth] = bound.image.size;
  block.faults.add({Code::out_of_bounds, warp.line, bound.region}, [&] {
    Fault fault = block.fault(
        Severity::error, warp.site(lane),
        fmt::format("{} {} at byte {} of row {}{}, but it has {} of {} bytes{}.",
                    step.out[0] >= 0 ? "reads" : "writes",
                    block.memory.regions()[bound.region].name, x, y,
                    z != 0 || depth > 1 ? fmt::format(" of slice {}", z) : "",
                    counted(height, "row"), Word{width} * bound.image.texel_bytes(),
                    z != 0 || depth > 1 ? " in each of " + counted(depth, "slice") : ""),
        "Guard the access, or give it cudaBoundaryModeClamp or cudaBoundaryModeZero.");
    fault.region = bound.region;
    fault.index = element_at(block.memory.regions()[bound.region], x, 1) +
                  std::int64_t{width} * (y + std::int64_t{height} * std::clamp(z, -1, 1 << 16));
    return fault;
  });
}

/// A surface's x counts bytes.
std::optional<Word> surface_offset(Warp& warp, const Step& step, const Bound& bound,
                                   unsigned lane) {
  const std::int64_t size = std::int64_t{step.type.size} * step.components;
  const auto place = coordinates<std::int32_t>(warp, step, lane);
  Word offset = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const std::int64_t extent =
        std::int64_t{bound.image.size[axis]} * (axis == 0 ? bound.image.texel_bytes() : 1);
    const std::int64_t last = extent - (axis == 0 ? size : 1);
    const bool inside = place[axis] >= 0 && place[axis] <= last;
    if (!inside && step.variant == trap) report_outside(warp, step, bound, lane);
    if (!inside && (step.variant != clamp || last < 0)) return std::nullopt;
    offset = offset * extent + std::clamp<std::int64_t>(place[axis], 0, last);
  }
  return offset;
}

template <Access::Kind kind>
void use_surface(Warp& warp, const Step& step, const Bound& bound, Mask lanes) {
  Row addresses;
  Mask inside = 0, changed = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const auto offset = surface_offset(warp, step, bound, lane);
    addresses.set(lane, bound.address(offset.value_or(0)));
    inside |= offset ? bit(lane) : 0;
  }
  const std::size_t size = step.type.size;
  Request request(
      warp, {kind, Access::texture, Space::global, unsigned{step.type.size} * step.components},
      addresses, inside);
  for (std::size_t i = 0; i < step.components; ++i) {
    if (kind == Access::load) fill(warp.out(step.out[i]), lanes, [](unsigned) { return 0; });
    for (const unsigned lane : Lanes{request.lanes()}) {
      std::byte* place = request[lane] + i * size;
      Word value = kind == Access::load ? 0 : warp.in(step.in[i])[lane];
      if (kind == Access::load) {
        std::memcpy(&value, place, size);
        warp.out(step.out[i]).set(lane, value);
      } else if (overwrite(place, &value, size)) {
        changed |= bit(lane);
      }
    }
  }
  request.finish(changed);
}

template <Access::Kind kind>
void surface(Warp& warp, const Step& step, Mask lanes) {
  for_each_image(warp, step, lanes, [&](const Bound& bound, Mask same) {
    use_surface<kind>(warp, step, bound, same);
  });
}

/// For `[handle, {x, y}]`. As with any address, its registers are not among `Step::in`.
void bind_image(Decoder& d, std::size_t index, Type coordinate) {
  const unsigned dimensions = 1 + d.take_one({"1d", "2d", "3d"});
  const ptx::Operand& place = d.operand(index);
  Decoder::require(d.operand_count() == 2 && place.kind == ptx::Operand::address &&
                   place.parts.size() == 2 && place.parts[1].parts.size() >= dimensions);
  d.step.base = d.source(place.parts[0]);
  Operands operands{.in = std::vector<Slot>(dimensions)};
  for (unsigned axis = 0; axis < dimensions; ++axis)
    operands.in[axis] = d.source(place.parts[1].parts[axis], coordinate);
  d.keep(std::move(operands));
}

bool decode_texture(Decoder& d) {
  Step& step = d.step;
  step.type = d.take_type();
  step.from = d.take_type();
  Decoder::require(d.take("v4") && d.parts(0).size() == 4 && step.type.size == 4 &&
                   !step.type.pair);
  for (unsigned i = 0; i < 4; ++i) step.out[i] = d.destination(d.parts(0)[i]);
  bind_image(d, 1, step.from);
  Decoder::require(step.from == ptx::f32 || d.context.program.operands.back().in.size() == 1);
  step.run = fetch;
  return true;
}

bool decode_surface(Decoder& d, bool loads) {
  Step& step = d.step;
  step.type = d.take_type();
  step.variant = d.take_one({"trap", "clamp", "zero"});
  if (const auto vector = d.take_any({"v2", "v4"})) step.components = 2U << *vector;
  const auto values = d.parts(loads ? 0 : 1);
  Decoder::require(d.take("b") && values.size() == step.components);
  for (std::size_t i = 0; i < values.size(); ++i)
    (loads ? step.out[i] : step.in[i]) = loads ? d.destination(values[i]) : d.source(values[i]);
  bind_image(d, loads ? 1 : 0, ptx::u32);
  step.run = loads ? surface<Access::load> : surface<Access::store>;
  return true;
}

}  // namespace

bool decode_image(Decoder& d) {
  if (d.name() == "tex") return decode_texture(d);
  return (d.name() == "suld" || d.name() == "sust") && decode_surface(d, d.name() == "suld");
}

}  // namespace dim3viz::sim
