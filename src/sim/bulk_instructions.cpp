// The instructions of the copy engine, TMA. Their `Operands::in` are those of `BulkOperand`.

#include <fmt/format.h>

#include "base/numbers.h"
#include "sim/addressing.h"
#include "sim/bulk_copy.h"
#include "sim/readings.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// A tensor's `global` is its map, and its coordinates or a store's values come `further` on.
enum BulkOperand : std::uint8_t {
  shared_side,
  global_side,
  byte_count,
  its_barrier,
  its_ranks,
  further
};

enum class Way : std::uint8_t { in, out, reduce, between_blocks };

struct BulkOperands {
  BulkOperands(const Warp& warp, const Step& step, unsigned lane)
      : warp(warp), slots(warp.block.program.operands[step.target].in), lane(lane) {}

  Word operator[](std::size_t which) const { return warp.in(slots[which])[lane]; }

  const Warp& warp;
  const std::vector<Slot>& slots;
  unsigned lane;
};

template <Way way>
BulkCopy start_bulk_copy(Warp& warp, const BulkOperands& given) {
  BulkCopy copy(warp, given.lane);
  if (way == Way::in || way == Way::between_blocks)
    copy.aim(given[its_barrier], given[its_ranks] & 0xffffU);
  return copy;
}

template <Way way>
void copy_bytes(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const BulkOperands given(warp, step, lane);
    const auto size = static_cast<std::uint32_t>(given[byte_count]);
    if (size % chunk_bytes != 0) {
      warp.block.stop(Code::misaligned, warp.site(lane),
                      fmt::format("copies {} in bulk.", counted(size, "byte")),
                      "The size of a bulk copy must be a multiple of 16 bytes.");
    }
    BulkCopy copy = start_bulk_copy<way>(warp, given);
    BulkCopy::Chunk chunk;
    bool sound = true;
    for (Word done = 0; sound && done < size; done += chunk_bytes) {
      const Word near = given[shared_side] + done, far = given[global_side] + done;
      sound = way == Way::in
                  ? copy.read_global(far, chunk, chunk_bytes, 1) && copy.write_shared(near, chunk)
                  : copy.read_shared(near, chunk) &&
                        (way == Way::out      ? copy.write_global(far, chunk)
                         : way == Way::reduce ? copy.reduce_global(far, chunk, step)
                                              : copy.write_shared(far, chunk));
    }
    copy.finish(size);
  }
}

TensorMap map_at(Warp& warp, unsigned lane, Word address, std::size_t axes) {
  const Window window = window_at(warp, lane, address);
  const auto refuse_map = [&](std::string_view what, const char* fix) {
    warp.block.stop(Code::out_of_bounds, warp.site(lane), what, fix);
  };
  if (window.space == Space::local || window.space == Space::shared) {
    refuse_map(
        "uses a tensor map in its own local or shared memory.",
        "Declare the parameter `const __grid_constant__ CUtensorMap`, and pass on its address.");
  }
  const auto map =
      window.holds(address, TensorMap::size_in_memory)
          ? TensorMap::in({window.bytes + (address - window.start), TensorMap::size_in_memory})
          : std::nullopt;
  if (!map)
    refuse_map("uses a tensor map that has not been encoded.",
               "Fill it in with cuTensorMapEncodeTiled, and check the result of that call.");
  if (map->axes != axes) {
    refuse_map(
        fmt::format("gives {} to a tensor map of rank {}.", counted(axes, "coordinate"), map->axes),
        "Use the instruction whose number of dimensions is the map's rank.");
  }
  return *map;
}

void check_box(Warp& warp, unsigned lane, const TensorMap& map, Word start,
               std::span<const std::int64_t> corner, bool stores) {
  if (start % 128 != 0) {
    warp.block.stop(
        Code::misaligned, warp.site(lane),
        fmt::format("copies a box that lies {} bytes after a multiple of 128 in shared memory.",
                    start % 128),
        "Declare its array __align__(128), or __align__(1024) for the 128-byte swizzle.");
  }
  if (corner[0] * map.type().size % chunk_bytes != 0) {
    warp.block.stop(Code::misaligned, warp.site(lane),
                    fmt::format("copies a box that starts at element {} of its rows.", corner[0]),
                    "A box must start at a multiple of 16 bytes along the first axis.");
  }
  if (stores && std::ranges::min(corner) < 0) {
    warp.block.stop(Code::out_of_bounds, warp.site(lane), "stores a box at a negative coordinate.",
                    "Only loads may start before the tensor.");
  }
}

/// To nearest, with ties to even.
void round_to_tf32(BulkCopy::Chunk& chunk, unsigned bytes) {
  for (unsigned at = 0; at < bytes; at += 4) {
    auto bits = read_at<std::uint32_t>(&chunk[at]);
    bits = std::isnan(std::bit_cast<float>(bits))
               ? 0x7fff'e000
               : (bits + 0xfff + (bits >> 13U & 1U)) >> 13U << 13U;
    std::memcpy(&chunk[at], &bits, 4);
  }
}

template <Way way>
void copy_box(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const BulkOperands given(warp, step, lane);
    const TensorMap map = map_at(warp, lane, given[global_side], given.slots.size() - further);
    std::array<std::int64_t, TensorMap::most_axes> corner{};
    for (unsigned axis = 0; axis < map.axes; ++axis)
      corner[axis] = static_cast<std::int32_t>(given[further + axis]);
    const Word start = static_cast<std::uint32_t>(given[shared_side]);
    check_box(warp, lane, map, start, corner, way != Way::in);
    Step reduction = step;
    reduction.type = map.type();
    reduction.flush = map.number == TensorMap::f32_ftz || map.number == TensorMap::tf32_ftz;
    if (way == Way::reduce && map.type().is_float() && step.variant > 2)
      refuse(warp.block.program, warp.line,
             "a bulk reduction of floats that is meant for integers");
    // This is a NaN in each of the floating-point types.
    const std::uint16_t fill = map.fills_nan != 0 ? 0x7ff7 : 0;

    BulkCopy copy = start_bulk_copy<way>(warp, given);
    copy.finish(for_each_chunk(map, corner, [&](Word place, Word address, unsigned bytes) {
      const Word near = swizzled(start + place, map.span());
      auto chunk = std::bit_cast<BulkCopy::Chunk>(
          std::array{fill, fill, fill, fill, fill, fill, fill, fill});
      if (way == Way::in) {
        if (!copy.read_global(address, chunk, bytes, map.type().size)) return false;
        if (map.number >= TensorMap::tf32) round_to_tf32(chunk, bytes);
        return copy.write_shared(near, chunk);
      }
      if (bytes == 0) return place < largest_frame;
      // A GPU writes the whole of a row's last chunk, even where the tensor ends inside it.
      return copy.read_shared(near, chunk) &&
             (way == Way::out ? copy.write_global(address, chunk)
                              : copy.reduce_global(address, chunk, reduction));
    }));
  }
}

/// `st.async`
void store_to_peer(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const BulkOperands given(warp, step, lane);
    BulkCopy copy = start_bulk_copy<Way::between_blocks>(warp, given);
    BulkCopy::Chunk chunk;
    std::size_t size = 0;
    for (std::size_t i = further; i < given.slots.size(); ++i, size += step.type.size) {
      const Word value = given[i];
      std::memcpy(&chunk[size], &value, step.type.size);
    }
    copy.write_shared(given[shared_side], std::span(chunk).first(size));
    copy.finish(size);
  }
}

void commit_stores(Warp& warp, const Step& /*step*/, Mask lanes) {
  commit_readings(copies_of(warp).bulk_stores, lanes);
}

void wait_for_stores(Warp& warp, const Step& step, Mask lanes) {
  wait_for_readings(warp, copies_of(warp).bulk_stores, lanes, step.number, step.variant == 1);
}

void decode_store_to_peer(Decoder& d) {
  d.take_any({"weak"});
  d.take_space();
  d.take_any({"v2", "v4"});
  d.step.type = d.take_type();
  d.step.run = store_to_peer;
  Decoder::require(d.take("mbarrier::complete_tx::bytes") &&
                   std::has_single_bit(d.parts(1).size()) &&
                   d.parts(1).size() * d.step.type.size <= chunk_bytes);
  Operands operands{.in = {d.address(0), -1, -1, d.address(2), -1}};
  for (const ptx::Operand& value : d.parts(1)) operands.in.push_back(d.source(value, d.step.type));
  d.keep(std::move(operands));
}

Way take_way(Decoder& d) {
  if (d.take("bulk_group")) {
    Decoder::require(d.take("global") && d.take_space() == Space::shared);
    if (!d.take("reduce")) return Way::out;
    d.step.variant = d.take_one({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
    d.take("noftz");
    d.context.program.has_atomics = true;
    return Way::reduce;
  }
  Decoder::require(d.take("mbarrier::complete_tx::bytes") && d.take_space() == Space::shared);
  if (d.take("global")) return Way::in;
  Decoder::require(d.take_space() == Space::shared);
  return Way::between_blocks;
}

void decode_bulk_transfer(Decoder& d) {
  Step& step = d.step;
  const bool of_tensor = d.take("tensor");
  const Way way = take_way(d);
  d.take("L2::cache_hint");
  const std::size_t near = way == Way::in ? 0 : 1, far = 1 - near, barrier = of_tensor ? 2 : 3;
  Operands operands{.in = {d.address(near), d.address(far), of_tensor ? -1 : d.source(2), -1, -1}};
  if (way == Way::in || way == Way::between_blocks) operands.in[its_barrier] = d.address(barrier);
  if (d.take("multicast::cluster")) operands.in[its_ranks] = d.source(barrier + 1);
  if (of_tensor) {
    d.take("tile");
    const unsigned axes = 1 + d.take_one({"1d", "2d", "3d", "4d", "5d"});
    const auto& parts = d.operand(far).parts;
    Decoder::require(way != Way::between_blocks && parts.size() == 2 &&
                     parts[1].parts.size() == axes);
    for (const ptx::Operand& coordinate : parts[1].parts)
      operands.in.push_back(d.source(coordinate));
    step.run = std::array{copy_box<Way::in>, copy_box<Way::out>,
                          copy_box<Way::reduce>}[static_cast<int>(way)];
    d.context.program.heeds_places = true;
  } else {
    if (way == Way::reduce) step.type = d.take_type();
    Decoder::require(!step.type.is_float() || step.variant <= 2);
    step.flush = true;
    step.run = std::array{copy_bytes<Way::in>, copy_bytes<Way::out>, copy_bytes<Way::reduce>,
                          copy_bytes<Way::between_blocks>}[static_cast<int>(way)];
  }
  d.keep(std::move(operands));
}

}  // namespace

bool decode_bulk_copy(Decoder& d) {
  if (d.name() == "st" && d.take("async")) {
    decode_store_to_peer(d);
    return true;
  }
  if (d.name() != "cp" || !d.take("bulk")) return false;
  Decoder::require(d.take("async"));
  Step& step = d.step;
  if (d.take("prefetch")) {
    d.take_all();
    step.run = do_nothing;
  } else if (d.take("commit_group")) {
    step.run = commit_stores;
  } else if (d.take("wait_group")) {
    step.run = wait_for_stores;
    step.variant = d.take("read") ? 1 : 0;
    step.number = d.operand(0).value;
  } else {
    decode_bulk_transfer(d);
  }
  return true;
}

}  // namespace dim3viz::sim
