// Instructions that only copy values, and the special registers.

#include <fmt/format.h>

#include "sim/addressing.h"
#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

void pack(Warp& warp, const Step& step, Mask lanes) {
  const unsigned size = step.type.size / step.components;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    Word whole = 0;
    for (unsigned i = 0; i < step.components; ++i)
      whole |= extended(warp.in(step.in[i])[lane], size, false) << 8 * size * i;
    return whole;
  });
}

void unpack(Warp& warp, const Step& step, Mask lanes) {
  const unsigned size = step.type.size / step.components;
  const Row whole = warp.in(step.in[0]);
  for (unsigned i = 0; i < step.components; ++i)
    fill(warp.out(step.out[i]), lanes, [&](unsigned lane) { return whole[lane] >> 8 * size * i; });
}

bool decode_plain_copy(Decoder& d) {
  d.step.run = bitwise(bind_typed(d, 1), [](auto a) { return a; });
  d.step.role = Step::copy;
  d.absorb_helper();
  return true;
}

bool decode_selection(Decoder& d) {
  d.step.role = Step::selection;
  d.step.run = bitwise(bind_typed(d, 3), []<class T>(T a, T b, T choice) {
    if constexpr (std::is_same_v<T, Halves>) {
      const std::uint32_t chosen = 0 - (choice.low & 1U);
      return b ^ ((a ^ b) & Halves{chosen, chosen});
    } else {
      return b ^ ((a ^ b) & (0 - (choice & 1U)));
    }
  });
  return true;
}

/// `slct` chooses by the sign of a number.
bool decode_selection_by_sign(Decoder& d) {
  bind_typed(d, 3);
  const Type sign = d.take_type();
  d.step.in[2] = d.source(3, sign);
  d.step.role = Step::formula;
  d.step.run =
      sign.is_float()
          ? lanewise<Word>([](Word a, Word b, std::uint32_t c) {
              return std::bit_cast<float>(c) >= 0 ? a : b;
            })
          : lanewise<Word>([](Word a, Word b, std::uint32_t c) { return c >> 31U == 0 ? a : b; });
  return true;
}

bool decode_mov(Decoder& d) {
  const auto results = d.parts(0), sources = d.parts(1);
  if (results.size() == 1 && sources.size() == 1) return decode_plain_copy(d);
  Step& step = d.step;
  step.type = d.take_type();
  const std::size_t count = results.size() * sources.size();
  Decoder::require((count == 2 || count == 4) && count <= step.type.size &&
                   (results.size() == 1 || sources.size() == 1));
  step.components = static_cast<std::uint8_t>(count);
  step.run = results.size() == 1 ? pack : unpack;
  step.role = Step::assembly;
  for (std::size_t i = 0; i < results.size(); ++i) step.out[i] = d.destination(results[i]);
  for (std::size_t i = 0; i < sources.size(); ++i) step.in[i] = d.source(sources[i]);
  return true;
}

/// Only shared memory has addresses of its own.
bool decode_cvta(Decoder& d) {
  const bool to_space = d.take("to");
  if (d.take_space() != Space::shared) return decode_plain_copy(d);
  static constexpr std::uint32_t window = address::shared_window >> 32U;
  bind_typed(d, 1);
  d.step.role = Step::formula;
  d.step.run = to_space ? at_once<Halves>([](Halves a) { return Halves{a.low, a.high - window}; })
                        : at_once<Halves>([](Halves a) { return Halves{a.low, window}; });
  return true;
}

/// With `variant` 1, the shared memory of the cluster's other blocks counts too.
void test_space(Warp& warp, const Step& step, Mask lanes) {
  const auto& regions = warp.block.memory.regions();
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const Word slot = warp.in(step.in[0])[lane] >> address::slot_bits;
    if (slot == address::shared_slot) {
      return step.space == Space::shared &&
             (step.variant == 1 ||
              window_at(warp, lane, warp.in(step.in[0])[lane]).peer == nowhere);
    }
    if (address::Local::holds(warp.in(step.in[0])[lane])) return step.space == Space::local;
    const Word region = slot - address::first_region_slot;
    return step.space == (region < regions.size() ? regions[region].space : Space::global);
  });
}

/// Half the address of a cooperative launch's workspace. Only the host's launch can be one.
void give_workspace(Warp& warp, const Step& step, Mask lanes) {
  fill(warp.out(step.out[0]), lanes,
       [&](unsigned) { return warp.block.grid == 0 ? step.number : 0; });
}

void read_clock(Warp& warp, const Step& step, Mask lanes) {
  Block& block = warp.block;
  block.faults.add({Code::clock}, [&] {
    return block.fault(Severity::note, warp.site(first_of(lanes)),
                       "reads the clock. In dim3viz, the clock counts the warp instructions that "
                       "the block has run.",
                       "Only a GPU can tell how many cycles the code takes.");
  });
  fill(warp.out(step.out[0]), lanes, [&](unsigned) { return block.instructions; });
}

void read_sm(Warp& warp, const Step& step, Mask lanes) {
  const Block& block = warp.block;
  const Word sm = linear<Word>(block.index, block.launch.grid) % block.sms;
  fill(warp.out(step.out[0]), lanes, [&](unsigned) { return sm; });
}

template <class Function>
void give_special(Warp& warp, const Step& step, Mask lanes) {
  const int axis = step.variant;
  fill_at_once(warp.out(step.out[0]), lanes | step.spare_lanes,
               [&](unsigned lane) { return Function{}(warp, lane, axis); });
}

/// The handler that gives each lane `function(warp, lane, axis)`.
template <class Function>
Handler special(Function /*function*/) {
  return vectorised<give_special<Function>>();
}

Handler cluster_handler(std::string_view name) {
  using W = const Warp&;
  if (name == "%cluster_ctarank")
    return special([](W w, unsigned, int) { return w.block.cluster.rank; });
  if (name == "%cluster_nctarank")
    return special([](W w, unsigned, int) { return w.block.cluster.size; });
  if (name == "%cluster_ctaid")
    return special(
        [](W w, unsigned, int axis) { return w.block.index[axis] % w.block.cluster.shape[axis]; });
  if (name == "%cluster_nctaid")
    return special([](W w, unsigned, int axis) { return w.block.cluster.shape[axis]; });
  if (name == "%clusterid")
    return special(
        [](W w, unsigned, int axis) { return w.block.index[axis] / w.block.cluster.shape[axis]; });
  if (name == "%nclusterid")
    return special([](W w, unsigned, int axis) {
      return w.block.launch.grid[axis] / w.block.cluster.shape[axis];
    });
  if (name == "%is_explicit_cluster") {
    return special([](W w, unsigned, int) {
      return w.block.cluster.size > 1 || w.block.program.kernels.at(w.block.routine).cluster.x != 0;
    });
  }
  throw NotUnderstood{fmt::format("the special register {}", name)};
}

Handler special_handler(std::string_view name) {
  using W = const Warp&;
  if (name == "%tid")
    return special([](W w, unsigned lane, int axis) { return w.thread_index[axis][lane]; });
  if (name == "%ntid")
    return special([](W w, unsigned, int axis) { return w.block.launch.block[axis]; });
  if (name == "%ctaid") return special([](W w, unsigned, int axis) { return w.block.index[axis]; });
  if (name == "%nctaid")
    return special([](W w, unsigned, int axis) { return w.block.launch.grid[axis]; });
  if (name == "%laneid") return special([](W, unsigned lane, int) { return lane; });
  if (name == "%warpid") return special([](W w, unsigned, int) { return w.index; });
  if (name == "%nwarpid")
    return special([](W w, unsigned, int) { return w.block.arch.threads_per_sm / warp_size; });
  if (name == "%smid") return read_sm;
  if (name == "%nsmid") return special([](W w, unsigned, int) { return w.block.sms; });
  if (name == "%clock" || name == "%clock64") return read_clock;
  if (name == "%globaltimer" || name == "%globaltimer_lo")
    return special([](W w, unsigned, int) { return w.block.instructions; });
  if (name == "%clock_hi" || name == "%globaltimer_hi")
    return special([](W w, unsigned, int) { return w.block.instructions >> 32U; });
  if (name == "%lanemask_eq") return special([](W, unsigned lane, int) { return bit(lane); });
  if (name == "%lanemask_lt") return special([](W, unsigned lane, int) { return bit(lane) - 1; });
  if (name == "%lanemask_le")
    return special([](W, unsigned lane, int) { return 2 * bit(lane) - 1; });
  if (name == "%lanemask_ge")
    return special([](W, unsigned lane, int) { return all_lanes << lane; });
  if (name == "%lanemask_gt")
    return special([](W, unsigned lane, int) { return all_lanes << lane << 1U; });
  if (name == "%dynamic_smem_size")
    return special([](W w, unsigned, int) { return w.block.launch.shared; });
  if (name == "%total_smem_size")
    return special(
        [](W w, unsigned, int) { return w.block.program.static_shared + w.block.launch.shared; });
  return cluster_handler(name);
}

}  // namespace

std::optional<Slot> special_register(Decoder& d, std::string_view name) {
  Symbols& symbols = d.context.symbols;
  if (name == "WARP_SZ") return symbols.constant(warp_size);
  if (!name.starts_with('%')) return std::nullopt;
  if (name == "%reserved_smem_offset_1") return symbols.constant(symbols.reserved_shared());
  if (name == "%envreg1" || name == "%envreg2") {
    const Word workspace = symbols.grid_workspace();
    return d.prepare(
        {.run = give_workspace, .number = name == "%envreg1" ? workspace >> 32U : workspace});
  }
  std::uint8_t axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = static_cast<std::uint8_t>(name.back() - 'x');
    name.remove_suffix(2);
  }
  const bool is_clock = name.starts_with("%clock") || name.starts_with("%globaltimer");
  d.context.program.reads_clock |= is_clock;
  const bool varies = is_clock || name == "%ctaid" || name == "%smid" || name == "%clusterid" ||
                      name.starts_with("%cluster_cta");
  return d.prepare({.run = special_handler(name),
                    .variant = axis,
                    .role = varies ? Step::other : Step::formula});
}

bool decode_move(Decoder& d) {
  const std::string_view name = d.name();
  if (name == "mov") return decode_mov(d);
  if (name == "cvta") return decode_cvta(d);
  if (name == "selp") return decode_selection(d);
  if (name == "slct") return decode_selection_by_sign(d);
  if (name != "isspacep") return false;
  const bool in_cluster = d.take("shared::cluster");
  d.step = {.run = test_space,
            .variant = std::uint8_t{in_cluster},
            .type = ptx::u64,
            .space = in_cluster ? Space::shared : d.take_space()};
  d.bind(1);
  return true;
}

}  // namespace dim3viz::sim
