#include "trace/footprint.h"

#include <fmt/format.h>

#include "trace/usage.h"

namespace dim3viz {
namespace {

enum Sort : std::uint8_t { sort_read, sort_written, sort_polled, sort_signalled };

constexpr std::uint64_t words_in_page = std::tuple_size_v<ByteSet::Bits>;

ByteSet both(ByteSet a, const ByteSet& b) {
  a.add(b);
  return a;
}

}  // namespace

ByteSet Touched::all_read() const { return both(read, polled); }
ByteSet Touched::all_written() const { return both(written, signalled); }

FootprintRecorder::Watched& FootprintRecorder::watched(unsigned region) {
  if (region < regions_.size() && regions_[region]) return *regions_[region];
  if (region >= regions_.size()) regions_.resize(region + 1);
  Watched& fresh = *(regions_[region] = std::make_unique<Watched>(rules_(region)));
  if (const ByteSet* set = fresh.rules.set) {
    fresh.set_pages.resize(ceil_div(block_->memory.regions()[region].size, ByteSet::page_size));
    set->for_each_page([&](std::uint64_t page) { fresh.set_pages[page] = set->bits_of(page); });
  }
  return fresh;
}

std::uint64_t FootprintRecorder::set_bits(const Watched& region, std::uint64_t word) {
  const std::uint64_t page = word / words_in_page, at = word % words_in_page;
  std::uint64_t bits = region.set_pages[page] != nullptr ? (*region.set_pages[page])[at] : 0;
  for (const Sort sort : {sort_written, sort_signalled}) {
    const Pages& pages = region.pages[sort];
    if (page < pages.size() && pages[page]) bits |= (*pages[page])[at];
  }
  return bits;
}

void FootprintRecorder::report(const sim::Access& access, unsigned lane, Code code,
                               const RegionRules& rules) {
  const unsigned number = access.regions[lane];
  const bool loads = access.kind == sim::Access::load;
  faults.add({code, access.line, number}, [&] {
    const sim::Region& region = block_->memory.regions()[number];
    const std::uint32_t offset = access.offset(lane);
    const sim::Site site{
        thread_at(block_->index, access.warp * warp_size + lane, block_->launch.block), access.line,
        block_->grid};
    const std::int64_t index = element_at(region, offset, access.size);
    sim::Fault fault =
        code == Code::uninitialised
            ? block_->fault(Severity::warning, site,
                            fmt::format("{} {}[{}] before anything has set it.",
                                        loads ? "reads" : "updates", region.name, index),
                            "New device memory holds whatever was there before. Copy to it or "
                            "clear it first, and check that the size is in bytes.")
            : block_->fault(
                  Severity::warning, site,
                  fmt::format("{} byte {} of row {} of {}, which is padding: a row has {} of data, "
                              "and the next starts after {}.",
                              loads ? "reads" : "writes", offset % rules.pitch,
                              offset / rules.pitch, region.name, counted(rules.row_bytes, "byte"),
                              grouped(rules.pitch)),
                  "Find a row as (char*)base + y * pitch, since the pitch is in bytes, and keep x "
                  "below the width.");
    fault.region = number;
    fault.index = index;
    return fault;
  });
}

void FootprintRecorder::check_lane(const sim::Access& access, const Watched& region,
                                   unsigned lane) {
  const std::uint64_t offset = access.offset(lane);
  if (region.rules.pitch != 0 && offset % region.rules.pitch >= region.rules.row_bytes)
    return report(access, lane, Code::pitch_padding, region.rules);
  if (region.rules.set == nullptr || access.kind == sim::Access::store) return;
  // A wide load may take a struct's padding along, so one byte that is set is enough.
  std::uint64_t set = 0;
  ByteSet::for_each_word(
      {offset, offset + access.size},
      [&](std::uint64_t word, std::uint64_t mask) { set |= set_bits(region, word) & mask; });
  if (set == 0) report(access, lane, Code::uninitialised, region.rules);
}

/// For the lanes from `first` to `last`, which together access `bytes` neighbouring bytes.
[[gnu::always_inline]] inline void FootprintRecorder::touch(const sim::Access& access,
                                                            Watched& region, unsigned first,
                                                            unsigned last, std::uint64_t bytes) {
  const ByteSet::Range range{access.offset(first), access.offset(first) + bytes};
  const RegionRules& rules = region.rules;
  std::uint64_t doubts = 0;
  if (rules.pitch != 0) doubts = range.start % rules.pitch + bytes > rules.row_bytes ? 1 : 0;
  if (rules.set != nullptr && access.kind != sim::Access::store) {
    ByteSet::for_each_word(range, [&](std::uint64_t word, std::uint64_t mask) {
      doubts |= ~set_bits(region, word) & mask;
    });
  }
  for (unsigned lane = first; doubts != 0 && lane <= last; ++lane) check_lane(access, region, lane);

  const bool loads = access.kind == sim::Access::load;
  const bool plain = access.order == sim::Access::plain && access.kind != sim::Access::atomic;
  Pages& pages = region.pages[plain ? (loads ? sort_read : sort_written)
                                    : (loads ? sort_polled : sort_signalled)];
  ByteSet::for_each_word(range, [&](std::uint64_t word, std::uint64_t mask) {
    const std::uint64_t page = word / words_in_page;
    if (page >= pages.size()) pages.resize(page + 1);
    if (!pages[page]) pages[page] = std::make_shared<ByteSet::Bits>();
    (*pages[page])[word % words_in_page] |= mask;
  });
}

void FootprintRecorder::accessed(const sim::Access& access) {
  if (access.space == sim::Space::shared) return;
  if (access.pattern == nullptr) {
    for (const unsigned lane : sim::Lanes{access.lanes})
      touch(access, watched(access.regions[lane]), lane, lane, access.size);
    return;
  }
  const sim::Pattern& pattern = *access.pattern;
  Watched& region = watched(access.regions[0]);
  for (sim::Mask starts = pattern.starts, ends = pattern.ends; starts != 0;
       starts &= starts - 1, ends &= ends - 1) {
    const unsigned first = sim::first_of(starts), last = sim::first_of(ends);
    touch(access, region, first, last,
          std::uint64_t{access.size} * (pattern.repeats ? 1 : last - first + 1));
  }
}

void FootprintRecorder::hand_over(Footprint& footprint) {
  for (unsigned region = 0; region < regions_.size(); ++region) {
    if (!regions_[region]) continue;
    Touched& touched = footprint[region];
    const std::array sets{&touched.read, &touched.written, &touched.polled, &touched.signalled};
    for (std::size_t sort = 0; sort < sets.size(); ++sort) {
      Pages& pages = regions_[region]->pages[sort];
      for (std::size_t page = 0; page < pages.size(); ++page) {
        if (pages[page]) sets[sort]->add_page(page, std::move(pages[page]));
      }
    }
  }
  regions_.clear();
}

}  // namespace dim3viz
