#include <cstring>

#include "sim/addressing.h"
#include "sim/atomics.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

template <class T>
bool write_at(std::byte* place, T value) {
  return overwrite(place, &value, sizeof value);
}

/// A lane that faults reads zero.
template <class T>
[[gnu::noinline]] void load_apart(Warp& warp, const Step& step, Mask lanes) {
  Request request(warp, step, lanes, Access::load);
  const bool is_signed = step.type.kind == Type::signed_int;
  for (unsigned i = 0; i < step.components; ++i) {
    fill(warp.out(step.out[i]), lanes, [&](unsigned lane) -> Word {
      if (!has(request.lanes(), lane)) return 0;
      return extended(read_at<T>(request[lane] + i * sizeof(T)), sizeof(T), is_signed);
    });
  }
  request.finish(0);
}

template <class T>
[[gnu::noinline]] void store_apart(Warp& warp, const Step& step, Mask lanes) {
  Request request(warp, step, lanes, Access::store);
  Mask changed = 0;
  for (unsigned i = 0; i < step.components; ++i) {
    const Row& values = warp.in(step.in[i]);
    for (const unsigned lane : Lanes{request.lanes()})
      changed |= Mask{write_at(request[lane] + i * sizeof(T), values.as<T>(lane))} << lane;
  }
  request.finish(changed);
}

/// Takes the 32 values that `read(lane)` gives.
template <class T, bool is_float, class Read>
void set_loaded(Row& row, const Step& step, Mask lanes, const Read& read) {
  if constexpr (is_float) {
    fill_at_once(row, lanes, read);
  } else {
    // An integer may go into a wider register.
    const std::uint32_t sign = step.type.kind == Type::signed_int ? 1U << (8 * sizeof(T) - 1) : 0;
    fill_at_once(row, lanes, [&](unsigned lane) {
      const std::uint32_t value = read(lane);
      return Halves{(value ^ sign) - sign, ones_if((value & sign) != 0)};
    });
  }
}

template <class T>
void load_lanes(Warp& warp, const Step& step, Located where, Mask lanes) {
  const bool is_signed = step.type.kind == Type::signed_int;
  for (unsigned i = 0; i < step.components; ++i) {
    const auto value_at = [&](const std::byte* place) {
      return extended(read_at<T>(place + i * sizeof(T)), sizeof(T), is_signed);
    };
    Row& row = warp.out(step.out[i]);
    if (where.window().space == Space::local) {
      const std::size_t start = where.local_start();
      const Words& offsets = where.pattern().offsets;
      fill(row, lanes, [&](unsigned lane) {
        return value_at(warp.local[lane].data() + start + offsets[lane]);
      });
    } else if (sizeof(T) == 4 && step.type.is_float()) {
      // Idle lanes have the offset 0, so they too read within the window.
      fill_at_once(row, lanes,
                   [&](unsigned lane) { return read_at<T>(where.at(lane) + i * sizeof(T)); });
    } else if constexpr (sizeof(T) == 8) {
      fill_at_once(row, lanes,
                   [&](unsigned lane) { return read_at<Halves>(where.at(lane) + i * sizeof(T)); });
    } else {
      set_loaded<T, false>(row, step, lanes, [&](unsigned lane) {
        return read_at<T>(where.at(lane) + i * sizeof(T));
      });
    }
  }
}

/// For vectors and 64-bit values.
template <class T>
void load_wide(Warp& warp, const Step& step, Mask lanes) {
  Located where(warp, step);
  if (!where.find(lanes, sizeof(T) * step.components)) return load_apart<T>(warp, step, lanes);
  load_lanes<T>(warp, step, where, lanes);
  where.finish(0);
}

template <class T, bool is_float = false>
void load(Warp& warp, const Step& step, Mask lanes) {
  Located where(warp, step);
  if (!where.find(lanes, sizeof(T))) return load_apart<T>(warp, step, lanes);
  Row& row = warp.out(step.out[0]);
  const Pattern::Eights eights = where.pattern().eights;
  if (eights != Pattern::mixed) {
    using Eight [[gnu::vector_size(32)]] = std::uint32_t;
    for (unsigned first = 0; first < warp_size; first += 8) {
      using Narrow [[gnu::vector_size(8 * sizeof(T))]] = T;
      Narrow narrow;
      if (eights == Pattern::same) {
        narrow = Narrow{} + read_at<T>(where.at(first));
      } else {
        std::memcpy(&narrow, where.at(first), sizeof narrow);
      }
      const Eight values = __builtin_convertvector(narrow, Eight);
      std::memcpy(&row.low[first], &values, sizeof values);
    }
    if (!is_float)
      set_loaded<T, false>(row, step, all_lanes, [&](unsigned lane) { return row.low[lane]; });
  } else if (const std::byte* words = sizeof(T) == 4 && where.window().space != Space::local
                                          ? where.row_of_words()
                                          : nullptr) {
    set_loaded<T, is_float>(row, step, lanes,
                            [&](unsigned lane) { return read_at<T>(words + lane * sizeof(T)); });
  } else {
    load_lanes<T>(warp, step, where, lanes);
  }
  where.finish(0);
}

/// For a whole warp, each eight of whose lanes write neighbouring words. Returns `Access::changed`.
Mask store_by_eights(const Located& where, const Words& values) {
  constexpr std::size_t bytes = 8 * sizeof(std::uint32_t);
  Words old;
  for (unsigned first = 0; first < warp_size; first += 8) {
    std::memcpy(&old[first], where.at(first), bytes);
    std::memcpy(where.at(first), &values[first], bytes);
  }
  return lanes_where([&](unsigned lane) { return old[lane] != values[lane]; });
}

template <class T>
[[gnu::noinline]] Mask store_lanes(Warp& warp, const Step& step, Located where, Mask lanes) {
  const bool is_local = where.window().space == Space::local;
  const std::size_t start = is_local ? where.local_start() : 0;
  const Words& offsets = where.pattern().offsets;
  Mask changed = 0;
  for (unsigned i = 0; i < step.components; ++i) {
    const Row& values = warp.in(step.in[i]);
    for (const unsigned lane : Lanes{is_local ? lanes : 0}) {
      const T value = values.as<T>(lane);
      std::memcpy(warp.local[lane].data() + start + offsets[lane] + i * sizeof(T), &value,
                  sizeof value);
    }
    for (const unsigned lane : Lanes{is_local ? 0 : lanes})
      changed |= Mask{write_at(where.at(lane) + i * sizeof(T), values.as<T>(lane))} << lane;
  }
  return changed;
}

template <class T>
void store(Warp& warp, const Step& step, Mask lanes) {
  Located where(warp, step);
  if (!where.find(lanes, sizeof(T) * step.components)) return store_apart<T>(warp, step, lanes);
  const bool words = sizeof(T) == 4 && step.components == 1 && where.window().space != Space::local;
  const Words& values = warp.in(step.in[0]).low;
  Mask changed = 0;
  if (words && where.pattern().eights == Pattern::neighbours) {
    changed = store_by_eights(where, values);
  } else if (const std::byte* row = words ? where.row_of_words() : nullptr) {
    changed = lanes & lanes_where([&](unsigned lane) {
                return read_at<T>(row + lane * sizeof(T)) != values[lane];
              });
    std::memcpy(where.at(first_of(lanes)), &values[first_of(lanes)], where.pattern().span);
  } else {
    changed = store_lanes<T>(warp, step, where, lanes);
  }
  where.finish(changed);
}

Handler transfer_handler(Access::Kind kind, const Step& step) {
  const auto of = [&]<class T>(T) {
    if (kind == Access::store) return vectorised<store<T>>();
    if constexpr (sizeof(T) <= 4) {
      if (step.components == 1)
        return step.type == ptx::f32 ? vectorised<load<std::uint32_t, true>>()
                                     : vectorised<load<T>>();
    }
    return vectorised<load_wide<T>>();
  };
  return std::array{of(std::uint8_t{}), of(std::uint16_t{}), of(std::uint32_t{}),
                    of(Word{})}[std::countr_zero(step.type.size)];
}

void take_order(Decoder& d, Access::Kind kind) {
  Step& step = d.step;
  const auto order = d.take_any({"relaxed", "acquire", "release", "acq_rel"});
  step.block_scope = d.take_any({"cta", "cluster", "gpu", "sys"}) == 0U;
  if (order >= 2U) d.prepare_fence(step.block_scope);
  if (order || kind == Access::atomic) step.order = Access::strong;
  if (d.take("volatile")) step.order = Access::is_volatile;
}

/// They change how fast it is, not what it does.
void take_cache_hints(Decoder& d) {
  while (d.take_any({"weak",
                     "nc",
                     "ca",
                     "cg",
                     "cs",
                     "lu",
                     "cv",
                     "wb",
                     "wt",
                     "L1::evict_normal",
                     "L1::evict_first",
                     "L1::evict_last",
                     "L1::evict_unchanged",
                     "L1::no_allocate",
                     "L2::64B",
                     "L2::128B",
                     "L2::256B",
                     "L2::evict_normal",
                     "L2::evict_first",
                     "L2::evict_last",
                     "mmio"})) {
  }
}

void decode_transfer(Decoder& d, Access::Kind kind) {
  Step& step = d.step;

  take_cache_hints(d);
  if (const auto vector = d.take_any({"v2", "v4"})) step.components = 2U << *vector;
  step.run = transfer_handler(kind, step);
  const auto values = d.parts(kind == Access::load ? 0 : 1);
  Decoder::require(d.operand_count() == (d.take("L2::cache_hint") ? 3 : 2) &&
                   values.size() == step.components);
  d.bind_address(kind == Access::load ? 1 : 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (kind == Access::load) step.out[i] = d.destination(values[i]);
    if (kind == Access::store) step.in[i] = d.source(values[i], step.type);
  }
}

}  // namespace

bool decode_memory(Decoder& d) {
  const std::string_view name = d.name();
  const bool is_atomic = name == "atom" || name == "red";
  if (!is_atomic && name != "ld" && name != "ldu" && name != "st") return false;
  const Access::Kind kind = is_atomic      ? Access::atomic
                            : name == "st" ? Access::store
                                           : Access::load;
  d.step.type = d.take_type();
  d.step.space = d.take_space();
  d.step.role = std::array{Step::load, Step::store, Step::atomic}[kind];
  d.step.target = d.context.program.habits++;
  take_order(d, kind);
  is_atomic ? decode_atomic(d) : decode_transfer(d, kind);
  return true;
}

}  // namespace dim3viz::sim
