#include <fmt/format.h>

#include <cstring>

#include "base/numbers.h"
#include "sim/image_access.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// A layer lies along the last axis. Others that the instruction lacks are 0.
std::array<std::int32_t, 3> surface_place(const Warp& warp, const Step& step, unsigned lane) {
  const std::vector<Slot>& slots = warp.block.program.operands[step.target].in;
  const unsigned coordinates = geometry_of(step).coordinates;
  std::array<std::int32_t, 3> place{};
  for (std::size_t i = 0; i < slots.size(); ++i)
    place[i < coordinates ? i : 2] = warp.in(slots[i]).as<std::int32_t>(lane);
  return place;
}

enum Boundary : std::uint8_t { trap, clamp, zero };

void report_outside(Warp& warp, const Step& step, const Image& image, unsigned lane) {
  Block& block = warp.block;
  const auto [x, y, z] = surface_place(warp, step, lane);
  const auto [width, height, depth] = image.size;
  block.faults.add({Code::out_of_bounds, warp.line, image.region}, [&] {
    Fault fault = block.fault(
        Severity::error, warp.site(lane),
        fmt::format("{} {} at byte {} of row {}{}, but it has {} of {} bytes{}.",
                    step.out[0] >= 0 ? "reads" : "writes",
                    block.memory.regions()[image.region].name, x, y,
                    z != 0 || depth > 1 ? fmt::format(" of slice {}", z) : "",
                    counted(height, "row"), Word{width} * image.texel_bytes(),
                    z != 0 || depth > 1 ? " in each of " + counted(depth, "slice") : ""),
        "Guard the access, or give it cudaBoundaryModeClamp or cudaBoundaryModeZero.");
    fault.region = image.region;
    fault.index = element_at(block.memory.regions()[image.region], x, 1) +
                  std::int64_t{width} * (y + std::int64_t{height} * std::clamp(z, -1, 1 << 16));
    return fault;
  });
}

/// A surface's x counts bytes.
std::optional<Word> surface_offset(Warp& warp, const Step& step, const Image& image,
                                   unsigned lane) {
  const std::int64_t size = std::int64_t{step.type.size} * step.components;
  const auto place = surface_place(warp, step, lane);
  Word offset = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const std::int64_t extent =
        std::int64_t{image.size[axis]} * (axis == 0 ? image.texel_bytes() : 1);
    const std::int64_t last = extent - (axis == 0 ? size : 1);
    const bool inside = place[axis] >= 0 && place[axis] <= last;
    if (!inside && step.variant == trap) report_outside(warp, step, image, lane);
    if (!inside && (step.variant != clamp || last < 0)) return std::nullopt;
    offset = offset * extent + std::clamp<std::int64_t>(place[axis], 0, last);
  }
  return offset;
}

template <Access::Kind kind>
void use_surface(Warp& warp, const Step& step, const Image& image, Mask lanes) {
  Row addresses;
  Mask inside = 0, changed = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const auto offset = surface_offset(warp, step, image, lane);
    addresses.set(lane, address::of_region(image.region) + image.offset + offset.value_or(0));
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
  for_each_image(warp, step, lanes, [&](const Image& image, Mask same) {
    use_surface<kind>(warp, step, image, same);
  });
}

}  // namespace

bool decode_surface(Decoder& d) {
  const bool loads = d.name() == "suld";
  if (!loads && d.name() != "sust") return false;
  Step& step = d.step;
  step.type = d.take_type();
  step.variant = d.take_one({"trap", "clamp", "zero"});
  if (const auto vector = d.take_any({"v2", "v4"})) step.components = 2U << *vector;
  const auto values = d.parts(loads ? 0 : 1);
  Decoder::require(d.take("b") && values.size() == step.components);
  for (std::size_t i = 0; i < values.size(); ++i)
    (loads ? step.out[i] : step.in[i]) = loads ? d.destination(values[i]) : d.source(values[i]);
  d.keep(bind_image(d, loads ? 1 : 0, ptx::u32));
  Decoder::require(d.operand_count() == 2 && !geometry_of(step).cube);
  step.run = loads ? surface<Access::load> : surface<Access::store>;
  return true;
}

}  // namespace dim3viz::sim
