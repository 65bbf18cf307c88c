#pragma once

// What the instructions for textures and for surfaces share.

#include "sim/addressing.h"
#include "sim/decoder.h"

namespace dim3viz::sim {

/// How an instruction addresses an image. `Step::number` tells which it is.
struct Geometry {
  unsigned coordinates = 1;
  bool layered = false, cube = false;
};

inline Geometry geometry_of(const Step& step) {
  constexpr Geometry all[] = {
      {1}, {2}, {3}, {1, true}, {2, true}, {3, false, true}, {3, true, true}};
  return all[step.number];
}

/// For `[handle, {layer, x, y}]`. Gives the coordinates, and after them the layer. As with any
/// address, these registers are not among `Step::in`.
Operands bind_image(Decoder& decoder, std::size_t index, Type coordinate);

bool decode_surface(Decoder& decoder);

/// Calls `use(image, lanes)` for each object that the lanes name. Others read zero.
template <class Use>
void for_each_image(Warp& warp, const Step& step, Mask lanes, const Use& use) {
  Block& block = warp.block;
  const Row handles = warp.in(step.base);
  for (Mask rest = lanes; rest != 0;) {
    const std::uint64_t handle = handles[first_of(rest)];
    const Mask same = alike(handles, rest, sizeof handle);
    rest &= ~same;
    const auto found = block.memory.images.find(handle);
    if (found != block.memory.images.end()) {
      const Geometry geometry = geometry_of(step);
      if ((geometry.layered || geometry.cube) && !found->second.layered)
        refuse(block.program, warp.line, "layers or a cube without such an array from host code");
      use(found->second, same);
      continue;
    }
    block.faults.add(
        {Code::out_of_bounds, warp.line, nowhere},
        [&] {
          return block.fault(
              Severity::error, warp.site(first_of(same)),
              "uses a texture or surface object that does not exist.",
              "Create it on the host, and destroy it only after the launch. When a kernel is "
              "traced alone, dim3viz makes only the objects among its parameters.");
        },
        std::popcount(same));
    for (const Slot slot : step.out) {
      if (slot >= 0) fill(warp.out(slot), same, [](unsigned) { return 0; });
    }
  }
}

}  // namespace dim3viz::sim
