// WMMA. Each instruction is a collective of the whole warp.

#include <fmt/format.h>

#include <cstring>

#include "sim/addressing.h"
#include "sim/decoder.h"
#include "sim/fragments.h"
#include "sim/surcharge.h"
#include "sim/tensor_core.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// A step on fragments keeps its shape in `components`.
Fragment fragment_of(const Step& step, Fragment::Use use, Type type) {
  return {step.components, use, type};
}

/// Calls `move(lane, index, count)` for each group of lanes whose element lies together in a
/// `Matrix`.
template <class Move>
void for_each_group(const Fragment& fragment, const Fragment::Layout& layout, unsigned element,
                    const Move& move) {
  const auto& indices = layout.indices[element];
  if (fragment.runs_down()) {
    for (unsigned lane = 0; lane < warp_size; ++lane) move(lane, indices[lane], std::size_t{1});
  } else {
    for (unsigned lane = 0; lane < warp_size; lane += 4) move(lane, indices[lane], std::size_t{4});
  }
}

/// Takes its registers off the front of `slots`.
void assemble(const Warp& warp, const Fragment fragment, std::span<const Slot>& slots,
              Matrix& matrix) {
  const Fragment::Layout& layout = fragment.layout();
  const unsigned parts = fragment.per_register(), registers = fragment.registers();
  matrix.type = fragment.type;
  for (unsigned i = 0; i < registers; ++i) {
    const Row& row = warp.in(slots[i]);
    for (unsigned part = 0; part < parts; ++part) {
      Words values;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        values[lane] = row.low[lane] >> part * 8 * fragment.type.size;
      for_each_group(fragment, layout, i * parts + part,
                     [&](unsigned lane, unsigned index, std::size_t count) {
                       std::memcpy(&matrix.low[index], &values[lane], 4 * count);
                       if (fragment.type.size == 8)
                         std::memcpy(&matrix.high[index], &row.high[lane], 4 * count);
                     });
    }
  }
  slots = slots.subspan(fragment.declared_registers());
}

void distribute(Warp& warp, const Fragment fragment, const Matrix& matrix,
                std::span<const Slot> slots, Mask lanes) {
  const Fragment::Layout& layout = fragment.layout();
  const auto take = [&](const auto& from, unsigned element) {
    Words values;
    for_each_group(fragment, layout, element,
                   [&](unsigned lane, unsigned index, std::size_t count) {
                     std::memcpy(&values[lane], &from[index], 4 * count);
                   });
    return values;
  };
  for (unsigned i = 0; i < slots.size(); ++i) {
    Row& row = warp.out(slots[i]);
    if (fragment.type == ptx::f16) {
      const Words low = take(matrix.low, 2 * i), high = take(matrix.low, 2 * i + 1);
      fill_at_once(row, lanes, [&](unsigned lane) { return low[lane] | high[lane] << 16U; });
      continue;
    }
    assign(row.low, take(matrix.low, i), lanes);
    if (fragment.type == ptx::f64) assign(row.high, take(matrix.high, i), lanes);
  }
}

/// The next matrix along can be aligned to no more than a matrix's `width` in bytes.
[[gnu::noinline]] void check_alignment(Warp& warp, unsigned lane, Word start, Word stride,
                                       Word width) {
  const Word alignment = std::min<Word>(width, 32);
  if (start % alignment == 0 && stride % 16 == 0) return;
  warp.block.faults.add({Code::misaligned, warp.line, nowhere}, [&] {
    return warp.block.fault(
        Severity::error, warp.site(lane),
        fmt::format("moves a matrix that starts {} bytes after a multiple of {}, with a stride of "
                    "{} bytes.",
                    start % alignment, alignment, stride),
        "Start it at such a multiple, and make its stride a multiple of 16 bytes.");
  });
}

/// Each lane's bytes from `place(lane)` are its elements from `first` on.
template <Access::Kind kind, class Place>
Mask move_elements(Warp& warp, const Fragment& fragment, std::span<const Slot> slots,
                   unsigned first, unsigned bytes, Mask lanes, const Place& place) {
  const unsigned width = std::max<unsigned>(fragment.type.size, 4),
                 start = first * fragment.type.size;
  Mask changed = 0;
  for (unsigned done = 0; done < bytes; done += 4) {
    const unsigned at = start + done, size = std::min(bytes, 4U);
    const Slot slot = slots[at / width];
    const auto half = at % width < 4 ? &Row::low : &Row::high;
    if (kind == Access::load && size == 4 && lanes == all_lanes) {
      Words values;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        values[lane] = read_at<std::uint32_t>(place(lane) + done);
      warp.out(slot).*half = values;
      continue;
    }
    const auto move = [&](unsigned count) {
      for (const unsigned lane : Lanes{lanes}) {
        if constexpr (kind == Access::load) {
          std::memcpy(reinterpret_cast<std::byte*>(&(warp.out(slot).*half)[lane]) + at % 4,
                      place(lane) + done, count);
        } else {
          const std::uint32_t value = (warp.in(slot).*half)[lane] >> 8 * (at % 4);
          changed |= Mask{overwrite(place(lane) + done, &value, count)} << lane;
        }
      }
    };
    // A constant size needs no call.
    size == 4 ? move(4) : size == 2 ? move(2) : move(1);
  }
  return changed;
}

/// `variant` is twice the fragment's use, and 1 more for column-major memory. The stride is
/// `in[0]`, and the number of a habit `in[1]`. `out[0]` is a spare register.
template <Access::Kind kind>
void transfer(Warp& warp, const Step& step, Mask lanes) {
  const Fragment fragment =
      fragment_of(step, static_cast<Fragment::Use>(step.variant / 2), step.type);
  const auto& places = fragment.layout().places;
  const Operands& operands = warp.block.program.operands[step.target];
  const std::span<const Slot> slots = kind == Access::load ? operands.out : operands.in;
  const bool by_columns = step.variant % 2 == 1;
  const unsigned first = first_of(lanes);
  const Word size = step.type.size, stride = extended(warp.in(step.in[0])[first], 4, true) * size;
  const auto offset = [&](unsigned element, unsigned lane) {
    const auto [row, column] = places[element][lane];
    return by_columns ? column * stride + row * size : row * stride + column * size;
  };
  const Row& starts = warp.in(step.base);
  check_lanes(warp, lanes);
  check_alignment(warp, first, starts[first] + step.number, stride,
                  size * (by_columns ? fragment.rows() : fragment.columns()));
  fill_at_once(warp.out(step.out[0]), lanes,
               [&](unsigned lane) { return starts[lane] + offset(0, lane); });

  // Each run is an ordinary access, and all have the same pattern.
  const unsigned together = by_columns == fragment.runs_down() ? fragment.run() : 1;
  const auto bytes = static_cast<unsigned>(together * size);
  Step access{.target = warp.in(step.in[1]).low[0],
              .type = step.type,
              .base = step.out[0],
              .space = step.space,
              .components = static_cast<std::uint8_t>(together),
              .role = kind == Access::load ? Step::load : Step::store};
  for (unsigned element = 0; element < fragment.elements(); element += together) {
    access.number = step.number + offset(element, 0);
    if (Located where(warp, access);
        where.find(lanes, bytes) && where.window().space != Space::local) {
      where.finish(move_elements<kind>(warp, fragment, slots, element, bytes, lanes,
                                       [&](unsigned lane) { return where.at(lane); }));
      continue;
    }
    Request request(warp, access, lanes, kind);
    std::array<std::byte, 16> zeros{};  // What a lane that faults reads.
    request.finish(move_elements<kind>(
        warp, fragment, slots, element, bytes, lanes,
        [&](unsigned lane) { return has(request.lanes(), lane) ? request[lane] : zeros.data(); }));
  }
  for (std::size_t i = fragment.registers(); i < operands.out.size(); ++i)
    assign(warp.out(slots[i]).low, warp.in(slots[i - fragment.registers()]).low, lanes);
}

/// The factors are of type `from`, and the result of `type`. `variant` is the addend's size.
void multiply(Warp& warp, const Step& step, Mask lanes) {
  check_lanes(warp, lanes);
  const Operands& operands = warp.block.program.operands[step.target];
  std::span<const Slot> slots = operands.in;
  Matrix a, b, sum;
  assemble(warp, fragment_of(step, Fragment::a, step.from), slots, a);
  assemble(warp, fragment_of(step, Fragment::b, step.from), slots, b);
  assemble(warp, fragment_of(step, Fragment::sum, {step.type.kind, step.variant}), slots, sum);
  multiply_matrices(a, b, sum, step.components, step.type, step.saturate);
  distribute(warp, fragment_of(step, Fragment::sum, step.type), sum, operands.out, lanes);
  warp.block.instructions += matrix_product_surcharge;
}

bool can_hold(const Fragment& fragment) {
  const Type type = fragment.type;
  const unsigned k = matrix_shapes[fragment.shape].k;
  if (k == 4 && type.is_integer()) return type.size == 4;
  if (k != 16) return type == (k == 8 ? ptx::f32 : ptx::f64);
  if (fragment.use == Fragment::sum)
    return type == ptx::f16 || type == ptx::f32 || type == Type{Type::signed_int, 4};
  return type == ptx::f16 || type == ptx::bf16 || (type.is_integer() && type.size == 1);
}

void bind_fragment(Decoder& d, std::size_t index, Fragment::Use use, Type type,
                   std::vector<Slot>& slots, bool is_result) {
  const Fragment fragment = fragment_of(d.step, use, type);
  Decoder::require(can_hold(fragment) && d.parts(index).size() == fragment.declared_registers());
  slots.reserve(slots.size() + d.parts(index).size());
  for (const ptx::Operand& part : d.parts(index))
    slots.push_back(is_result ? d.destination(part) : d.source(part, type));
}

void decode_fragment_transfer(Decoder& d, bool loads, unsigned per_word, Operands& operands) {
  Step& step = d.step;
  const auto use = static_cast<Fragment::Use>(std::min(d.take_one({"a", "b", "c", "d"}), 2U));
  step.variant = 2 * use + d.take_one({"row", "col"});
  const bool packed = per_word > 1 && d.take_any({"s4", "u4", "b1"});
  step.type = packed ? ptx::u32 : d.take("tf32") ? ptx::f32 : d.take_type();
  step.space = d.take_space();
  step.run = loads ? vectorised<transfer<Access::load>>() : vectorised<transfer<Access::store>>();
  bind_fragment(d, loads ? 0 : 1, use, step.type, loads ? operands.out : operands.in, loads);
  d.bind_address(loads ? 1 : 0);
  const Fragment fragment = fragment_of(step, use, step.type);
  Symbols& symbols = d.context.symbols;
  step.in[0] = d.operand_count() > 2
                   ? d.source(2)
                   : symbols.constant(step.variant % 2 == 1 ? fragment.rows() : fragment.columns());
  if (packed && d.operand_count() > 2) {
    const Handler in_words = [](Warp& warp, const Step& self, Mask lanes) {
      fill(warp.out(self.out[0]), lanes,
           [&](unsigned lane) { return warp.in(self.in[0]).low[lane] / self.number; });
    };
    step.in[0] = d.prepare({.run = in_words, .in = {step.in[0], -1, -1, -1}, .number = per_word});
  }
  step.in[1] = symbols.constant(d.context.program.habits++);
  step.out[0] = d.context.spare(Context::spares - 1);
}

void decode_matrix_product(Decoder& d, Operands& operands) {
  Step& step = d.step;
  d.take("row");  // A fragment is the same whichever way it lay in memory.
  d.take("col");
  d.take("rn");
  // For factors of halves only the two sums' types are named.
  step.type = d.take_type();
  step.from = d.take("tf32") ? ptx::f32 : ptx::f16;
  Type addend = d.take_type();
  if (addend != ptx::f16 && addend != ptx::f32) {
    step.from = addend;
    Decoder::require(d.take_type() == step.from);
    addend = d.take_type();
  }
  Decoder::require(step.components < 3 || step.type.is_float());
  Decoder::require(addend.kind == step.type.kind && step.from.is_integer() == addend.is_integer());
  step.saturate = step.type.is_integer() && d.take("satfinite");
  step.variant = addend.size;
  step.run = vectorised<multiply>();
  const auto [m, n, k] = matrix_shapes[step.components];
  if (step.type.is_float()) step.operations = static_cast<std::uint16_t>(2 * m * n * k / warp_size);
  bind_fragment(d, 0, Fragment::sum, step.type, operands.out, true);
  bind_fragment(d, 1, Fragment::a, step.from, operands.in, false);
  bind_fragment(d, 2, Fragment::b, step.from, operands.in, false);
  bind_fragment(d, 3, Fragment::sum, addend, operands.in, false);
}

}  // namespace

[[gnu::noinline]] void check_lanes(Warp& warp, Mask lanes) {
  if (lanes == all_lanes) return;
  warp.block.faults.add({Code::divergent_barrier, warp.line, nowhere}, [&] {
    return warp.block.fault(
        Severity::error, warp.site(first_of(lanes)),
        fmt::format("uses a fragment with only {} of its warp's 32 lanes.", std::popcount(lanes)),
        "Give each block whole warps, and make conditions the same for a whole warp.");
  });
}

void take_together(Decoder& d, Operands operands) {
  Decoder::require(d.take("sync") && d.take("aligned"));
  d.keep(std::move(operands));
  d.step.on_fragments = true;
  d.step.flow = Flow::collective;
  d.step.in[3] = d.context.symbols.constant(all_lanes);
}

bool decode_matrix(Decoder& d) {
  if (d.name() != "wmma") return false;
  const bool multiplies = d.take("mma");
  // Numbers narrower than a byte are moved as words, of which the shapes after 8 × 8 × 4 have as
  // many.
  const auto shape = d.take_any({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4"});
  if (!shape && multiplies) return false;
  const unsigned per_word = shape ? 1 : d.take_one({"m8n8k32", "m8n8k128"}) == 0 ? 8 : 32;
  d.step.components = shape.value_or(4);
  Operands operands;
  if (multiplies) {
    decode_matrix_product(d, operands);
  } else {
    decode_fragment_transfer(d, d.take_one({"load", "store"}) == 0, per_word, operands);
  }
  take_together(d, std::move(operands));
  return true;
}

}  // namespace dim3viz::sim
