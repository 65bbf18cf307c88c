#include "trace/screen.h"

#include <numeric>

#include "sim/vectorised.h"

namespace dim3viz {
namespace {

using sim::Access;

// The bits of an entry of `Users`, beside the thread's number.
constexpr std::uint16_t in_use = 1U << 10U, by_several = 1U << 11U, was_written = 1U << 12U;
/// An asynchronous copy counts as another thread's, even to the thread that made it.
constexpr std::uint16_t was_copied = 1U << 13U;

constexpr std::size_t most_listed_reads = 1U << 16U;

constexpr auto steps_up = [] {
  std::array<std::uint16_t, warp_size> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

/// Calls `use(first, count)` for each part of these units that lies within one chunk.
template <class Use>
void for_each_piece(std::uint32_t first, std::uint32_t count, const Use& use) {
  do {
    const unsigned piece = std::min(count, Marks::chunk_units - first % Marks::chunk_units);
    use(first, piece);
    first += piece;
    count -= piece;
  } while (count != 0);
}

/// Notes that a unit is used by thread `user`. Not 0 if that may be a race.
template <bool writes>
std::uint16_t use_unit(std::uint16_t& entry, std::uint16_t user) {
  const auto ones_if = [](bool condition) { return static_cast<std::uint16_t>(-int{condition}); };
  const std::uint16_t old = entry, other = (old ^ user) & ~was_written;
  const std::uint16_t shared = ((ones_if(old != 0) & ones_if(other != 0)) | user) & by_several;
  entry = old | user | shared | (writes ? was_written : 0);
  return writes ? shared : (shared + shared) & old;
}

}  // namespace

Screen::Screen(sim::Block& block, const std::vector<Scrutiny>& scrutiny)
    : block_(block),
      watch_(sim::vectorised<watch>()),
      global_load_(sim::vectorised<watch_usual<false, false>>()),
      global_store_(sim::vectorised<watch_usual<false, true>>()),
      shared_load_(sim::vectorised<watch_usual<true, false>>()),
      shared_store_(sim::vectorised<watch_usual<true, true>>()),
      regions_(scrutiny.size()) {
  for (std::size_t i = 0; i < scrutiny.size(); ++i)
    regions_[i].given = regions_[i].needed = scrutiny[i];
}

void Screen::doubt(Watched& region, Scrutiny::Level level) {
  if (region.needed.level >= level) return;
  region.needed.level = level;
  block_.abandoned = true;
}

void Screen::start_interval() {
  interval_ticket_ = next_ticket_;
  for (const unsigned number : block_.program.shared_regions) {
    Watched& region = regions_[number];
    region.plain = region.atomic = region.unmarked_reads = {};
    region.listing = true;
    region.reads.clear();
  }
}

void Screen::entered(const sim::Block& block) {
  if (++turns_ == 2) {
    for (Watched& region : regions_)
      region.marks_reads =
          region.given.level == Scrutiny::full || region.mixed || region.written.end != 0;
  }
  turn_ticket_ = next_ticket_;
  start_interval();
  for (const unsigned number : block.program.shared_regions) {
    regions_[number].unset_units = block.memory.regions()[number].size >> regions_[number].shift;
    regions_[number].copies = 0;
  }
}

void Screen::signalled(const sim::Signal& signal) {
  if (signal.kind != sim::Signal::pause) return;
  // Other blocks are about to overwrite the record of this one's shared memory.
  for (const unsigned number : block_.program.shared_regions) doubt(regions_[number]);
}

void Screen::synchronised(const sim::Synchronisation& event) {
  if (event.kind != sim::Synchronisation::barrier) return;
  for (const unsigned number : block_.program.shared_regions) {
    if (regions_[number].copies != 0) doubt(regions_[number]);
  }
  start_interval();
}

void Screen::landed(const Access& store, bool at_barrier) {
  for (const unsigned lane : sim::Lanes{at_barrier ? 0 : store.lanes})
    --regions_[store.regions[lane]].copies;
}

template <class Use>
void Screen::for_each_run(const Access& access, const Part& part, const Use& use) {
  for (sim::Mask starts = part.starts, ends = part.ends; starts != 0;
       starts &= starts - 1, ends &= ends - 1) {
    const unsigned first = sim::first_of(starts);
    use(Run{access.offset(first), access.warp * warp_size + first, sim::first_of(ends) - first + 1,
            access.size, part.repeats, access.route >= Access::copy});
  }
}

template <bool is_shared, bool writes>
void Screen::mark(Watched& region, Run run) {
  const std::uint32_t start = run.offset >> region.shift, each = unsigned{run.size} >> region.shift;
  const bool crowded = run.repeats && run.lanes > 1;
  const auto first_user =
      static_cast<std::uint16_t>(run.thread | in_use | (crowded ? by_several : 0));
  const unsigned per_lane = std::bit_width(each - 1);
  std::uint64_t clashes = 0;
  for_each_piece(
      start, run.repeats ? each : each * run.lanes, [&](std::uint32_t unit, unsigned count) {
        Marks::Chunk& chunk = region.marks.chunk_of(unit);
        if (chunk.ticket < interval_ticket_) {
          if (chunk.ticket < turn_ticket_) chunk.end_turn();
          chunk.ticket = next_ticket_++;
          if (users_.size() <= chunk.ticket - interval_ticket_) users_.emplace_back();
          users_[chunk.ticket - interval_ticket_] = {};
        }
        const unsigned at = unit % Marks::chunk_units;
        const std::uint64_t bits = bit_run(at, count);
        if constexpr (!is_shared)
          clashes |= bits & (writes ? chunk.read | chunk.written : chunk.written);
        if constexpr (writes) {
          if constexpr (is_shared) region.unset_units -= std::popcount(bits & ~chunk.now_written);
          chunk.rewritten |= crowded ? bits : bits & (chunk.written | chunk.now_written);
        }
        (writes ? chunk.now_written : chunk.now_read) |= bits;

        std::uint16_t* entries = &users_[chunk.ticket - interval_ticket_][at];
        std::uint16_t races = 0;
        const auto use_units = [&](auto length) {
          const auto user = static_cast<std::uint16_t>(first_user + unit - start);
          for (unsigned i = 0; i < length; ++i)
            races |= use_unit<writes>(entries[i], user + steps_up[i]);
        };
        // With a constant length, the common cases become a few vector instructions.
        if (count == 32 && per_lane == 0) {
          use_units(std::integral_constant<unsigned, 32>());
        } else if (count == 16 && per_lane == 0) {
          use_units(std::integral_constant<unsigned, 16>());
        } else {
          for (unsigned i = 0; i < count; ++i)
            races |= use_unit<writes>(entries[i], first_user + ((unit - start + i) >> per_lane));
        }
        for (unsigned i = 0; is_shared && writes && run.copies && i < count; ++i)
          entries[i] |= was_copied;
        clashes |= races;
      });
  if (clashes != 0) doubt(region);
}

void Screen::check_set(Watched& region, Run run) {
  const std::uint32_t count = (run.repeats ? run.size : run.size * run.lanes) >> region.shift;
  for_each_piece(run.offset >> region.shift, count, [&](std::uint32_t unit, unsigned piece) {
    const Marks::Chunk& chunk = region.marks.chunk_of(unit);
    if (chunk.ticket < turn_ticket_ ||
        (bit_run(unit % Marks::chunk_units, piece) & ~chunk.now_written) != 0)
      doubt(region);
  });
}

void Screen::count_atomics(const Access& access, Watched& region, const Part& part) {
  constexpr std::uint64_t small = std::uint64_t{16} * Marks::chunk_units;
  const auto first = static_cast<std::uint32_t>(part.range.start >> region.shift);
  const std::uint64_t units = (part.range.end - part.range.start) >> region.shift;
  if (units <= small) {
    // Few counters have soon all been changed twice, and then there is nothing more to learn.
    std::uint64_t fresh = 0;
    for_each_piece(first, static_cast<std::uint32_t>(units),
                   [&](std::uint32_t unit, unsigned count) {
                     fresh |= bit_run(unit % Marks::chunk_units, count) &
                              ~region.atomic_marks.chunk_of(unit).rewritten;
                   });
    if (fresh == 0) return;
  }
  for (const unsigned lane : sim::Lanes{part.lanes}) {
    const std::uint32_t unit = access.offset(lane) >> region.shift;
    Marks::Chunk& chunk = region.atomic_marks.chunk_of(unit);
    const std::uint64_t bits = bit_run(unit % Marks::chunk_units, access.size >> region.shift);
    chunk.rewritten |= chunk.written & bits;
    chunk.written |= bits;
  }
}

template <bool writes>
void Screen::watch_global(const Access& access, Watched& region, const Part& part) {
  if constexpr (writes) {
    region.written.add(part.range);
    region.marks_reads = true;
    if (region.unmarked_reads.meets(part.range)) doubt(region, Scrutiny::full);
  } else {
    if (region.given.level == Scrutiny::exact) return;
    if (!region.marks_reads) return region.unmarked_reads.add(part.range);
  }
  for_each_run(access, part, [&](Run run) { mark<false, writes>(region, run); });
}

template <bool writes>
void Screen::watch_shared(const Access& access, Watched& region, const Part& part) {
  if (region.needed.level == Scrutiny::exact) return;
  if constexpr (writes) {
    if (region.unmarked_reads.meets(part.range)) doubt(region, Scrutiny::full);
  } else {
    if (region.unset_units != 0)
      for_each_run(access, part, [&](Run run) { check_set(region, run); });
    if (region.listing && !region.marks_reads) return region.unmarked_reads.add(part.range);
    if (region.listing && region.reads.size() < most_listed_reads)
      return for_each_run(access, part, [&](Run run) { region.reads.push_back(run); });
  }
  if (std::exchange(region.listing, false)) {
    region.mixed |= writes && !region.reads.empty();
    for (const Run run : region.reads) mark<true, false>(region, run);
  }
  for_each_run(access, part, [&](Run run) { mark<true, writes>(region, run); });
}

void Screen::watch_part(const Access& access, Watched& region, const Part& part) {
  const bool is_shared = access.space == sim::Space::shared;
  if (!std::exchange(region.touched, true) && access.size >= 4 && !region.given.by_bytes) {
    region.shift = 2;
    region.unset_units >>= 2U;
  }
  if ((access.size & ((1U << region.shift) - 1)) != 0) {
    region.needed.by_bytes = block_.abandoned = true;
    return;
  }
  const bool atomic = is_shared ? access.kind == Access::atomic
                                : access.kind != Access::load && access.order >= Access::strong;
  (atomic ? region.atomic : region.plain).add(part.range);
  if (region.atomic.meets(region.plain)) doubt(region);
  if (is_shared ? access.route == Access::bulk_copy : access.block_scope) doubt(region);
  if (is_shared && access.route == Access::copy) region.copies += std::popcount(part.lanes);
  const bool loads = access.kind == Access::load;
  if (!is_shared && atomic) {
    count_atomics(access, region, part);
  } else if (!is_shared) {
    loads ? watch_global<false>(access, region, part) : watch_global<true>(access, region, part);
  } else if (!atomic) {
    loads ? watch_shared<false>(access, region, part) : watch_shared<true>(access, region, part);
  } else if (region.unset_units != 0) {
    for_each_run(access, part, [&](Run run) { check_set(region, run); });
  }
}

Screen::Part Screen::part_with_pattern(const Access& access) {
  const sim::Pattern& pattern = *access.pattern;
  return {{access.lowest, access.lowest + pattern.span},
          access.lanes,
          pattern.starts,
          pattern.ends,
          pattern.repeats};
}

/// As `watch`, for a plain access with a pattern and whole units to a region without atomics.
template <bool is_shared, bool writes>
void Screen::watch_usual(Screen& screen, const Access& access) {
  const Part part = part_with_pattern(access);
  Watched& region = screen.regions_[access.regions[0]];
  is_shared ? screen.watch_shared<writes>(access, region, part)
            : screen.watch_global<writes>(access, region, part);
}

void Screen::accessed(const Access& access) {
  if (access.space == sim::Space::constant) return;
  if (access.pattern == nullptr || access.order != Access::plain || access.route >= Access::copy ||
      access.regions[0] >= regions_.size())
    return watch_(*this, access);
  Watched& region = regions_[access.regions[0]];
  if (!region.touched || region.atomic.end != 0 || access.size >> region.shift == 0)
    return watch_(*this, access);
  const Range range{access.lowest, access.lowest + access.pattern->span};
  region.plain.add(range);
  const bool is_shared = access.space == sim::Space::shared;
  if (access.kind != Access::load)
    return is_shared ? shared_store_(*this, access) : global_store_(*this, access);
  if (!region.marks_reads && region.listing && region.unset_units == 0)
    return region.unmarked_reads.add(range);
  is_shared ? shared_load_(*this, access) : global_load_(*this, access);
}

void Screen::watch(Screen& screen, const Access& access) {
  for (sim::Mask rest = access.lanes; rest != 0;) {
    const unsigned lane = sim::first_of(rest);
    const std::uint64_t start = access.offset(lane);
    const sim::Mask alone = sim::bit(lane);
    const Part part = access.pattern != nullptr
                          ? part_with_pattern(access)
                          : Part{{start, start + access.size}, alone, alone, alone, true};
    if (access.regions[lane] < screen.regions_.size())
      screen.watch_part(access, screen.regions_[access.regions[lane]], part);
    rest &= ~part.lanes;
  }
}

void Screen::absorb(Screen& other) {
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    Watched &ours = regions_[i], &theirs = other.regions_[i];
    if (!theirs.touched || block_.memory.regions()[i].space != sim::Space::global) continue;
    if (!std::exchange(ours.touched, true)) ours.shift = theirs.shift;
    if (ours.shift != theirs.shift) {
      ours.needed.by_bytes = true;
      continue;
    }
    if (ours.written.meets(theirs.unmarked_reads) || theirs.written.meets(ours.unmarked_reads))
      doubt(ours, Scrutiny::full);
    for (const auto range :
         {&Watched::plain, &Watched::atomic, &Watched::written, &Watched::unmarked_reads})
      (ours.*range).add(theirs.*range);
    ours.atomic_marks.absorb(theirs.atomic_marks);
    if (!ours.marks.absorb(theirs.marks) || ours.atomic.meets(ours.plain)) doubt(ours);
  }
}

void Screen::demand(std::vector<Scrutiny>& scrutiny) const {
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    scrutiny[i].level = std::max(scrutiny[i].level, regions_[i].needed.level);
    scrutiny[i].by_bytes |= regions_[i].needed.by_bytes;
  }
}

BufferUse Screen::take_use(unsigned region, std::uint64_t element_size) {
  Watched& watched = regions_[region];
  watched.marks.absorb(watched.atomic_marks);
  return watched.marks.use(block_.memory.regions()[region].size, 1U << watched.shift, element_size);
}

}  // namespace dim3viz
