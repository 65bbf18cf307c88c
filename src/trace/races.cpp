#include "trace/races.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace dim3viz {
namespace {

using sim::Access;

/// `volatile` makes a flag of global memory. In shared memory it is the old way to rely on a warp's
/// lockstep, which has been a race since Volta.
Stamp::Kind kind_of(const Access& access) {
  const bool loads = access.kind == Access::load;
  if (access.order == Access::swap) return Stamp::swap;
  if (access.order == Access::strong) return loads ? Stamp::strong_read : Stamp::strong_write;
  if (access.order == Access::is_volatile && access.space == sim::Space::global)
    return loads ? Stamp::strong_read : Stamp::volatile_write;
  if (loads) return Stamp::read;
  return access.route >= Access::copy ? Stamp::copying : Stamp::write;
}

bool conflict(Stamp a, Stamp b) {
  if (!a.writes() && !b.writes()) return false;
  // A compare-and-swap loop starts from a plain read, and tries again if that was stale.
  if (std::min(a.kind(), b.kind()) == Stamp::read && std::max(a.kind(), b.kind()) == Stamp::swap)
    return false;
  return a.kind() <= Stamp::write || b.kind() <= Stamp::write || b.kind() == Stamp::copying ||
         (a.kind() == Stamp::volatile_write && b.kind() == Stamp::volatile_write);
}

bool overwrites(Stamp stamp) {
  return stamp.kind() == Stamp::write || stamp.kind() >= Stamp::volatile_write;
}

const char* verb(Stamp stamp) {
  if (stamp.kind() == Stamp::strong_write || stamp.kind() == Stamp::swap)
    return "atomically changes";
  return stamp.writes() ? "writes" : "reads";
}

}  // namespace

RaceDetector::RaceDetector(sim::Block& block, const std::vector<Buffer>& buffers)
    : block_(block), ordering_(block) {
  track_new_regions();
  for (const Buffer& buffer : buffers) unwatched_[buffer.region] = buffer.input.read_only ? 1 : 0;
}

Shadow RaceDetector::blank_shadow(unsigned region) {
  const sim::Region& described = block_.memory.regions()[region];
  const bool varies = described.role == sim::Region::dynamic_shared && block_.program.uses_runtime;
  return {varies ? sim::largest_region : described.size, shadow_bytes_};
}

void RaceDetector::track_new_regions() {
  for (auto i = static_cast<unsigned>(shadows_.size()); i < block_.memory.regions().size(); ++i) {
    shadows_.push_back(blank_shadow(i));
    unwatched_.push_back(0);
  }
}

void RaceDetector::entered(const sim::Block& block) {
  ordering_.start_turn();
  if (block.round == 0) return;
  for (std::size_t i = 0; i < paused_.front().size(); ++i)
    shadows_[block.program.shared_regions[i]] = std::move(paused_.front()[i]);
  paused_.pop_front();
}

void RaceDetector::signalled(const sim::Signal& signal) {
  ordering_.signal(signal);
  if (signal.kind != sim::Signal::pause) return;
  auto& kept = paused_.emplace_back();
  for (const unsigned region : block_.program.shared_regions)
    kept.push_back(std::exchange(shadows_[region], blank_shadow(region)));
}

/// A copy counts as its thread's write at the moment that it waits. Through a barrier it counts as
/// one made before that thread arrived.
void RaceDetector::landed(const Access& store, bool at_barrier) {
  for (const unsigned lane : sim::Lanes{store.lanes}) {
    const unsigned thread = store.warp * warp_size + lane;
    for (Cell& cell : shadows_[store.regions[lane]].at(store.offsets[lane], store.size).cells) {
      if (cell.write.kind() != Stamp::copying || cell.write.thread() != thread) continue;
      cell.write = {at_barrier ? cell.write.tick() : ordering_.now(), thread, Stamp::write,
                    store.line};
    }
  }
}

void RaceDetector::accessed(const Access& access) {
  if (access.space == sim::Space::constant) return;
  track_new_regions();
  const Stamp::Kind kind = kind_of(access);
  if (kind > Stamp::write && kind != Stamp::copying) ordering_.note_poll();
  if (access.space == sim::Space::global) return watch<false>(access, kind);
  const unsigned region = access.regions[sim::first_of(access.lanes)];
  if (block_.memory.regions()[region].role != sim::Region::reserved_shared)
    watch<true>(access, kind);
}

template <bool is_shared>
void RaceDetector::watch(const Access& access, Stamp::Kind kind) {
  for (const unsigned lane : sim::Lanes{access.lanes}) {
    const unsigned region = access.regions[lane];
    const Stamp stamp(ordering_.now(), access.warp * warp_size + lane, kind, access.line);
    if (!is_shared && unwatched_[region] != 0) {
      if (!stamp.writes()) continue;
      unwatched_[region] = 0;
      wrote_constant_ = true;
    }
    auto [cells, writes] = shadows_[region].at(access.offsets[lane], access.size);
    Stamp rival;
    bool unset = is_shared && access.kind != Access::store;
    for (Cell& cell : cells) {
      unset = unset && !ordering_.in_any_turn(cell.write) &&
              !(cell.others[0].writes() && ordering_.in_any_turn(cell.others[0]));
      if (const Stamp found = update<is_shared>(cell, stamp)) rival = found;
      if (!is_shared && stamp.writes() && *writes < 2) ++*writes;
      ++writes;
    }
    if (rival) report_race({access, lane, stamp}, rival);
    if (unset) report_unset({access, lane, stamp});
  }
}

/// Returns an earlier access that races with this one, if there is any.
template <bool is_shared>
Stamp RaceDetector::update(Cell& cell, Stamp stamp) const {
  const auto settled = [&](Stamp earlier) {
    return ordering_.precedes(earlier, stamp.thread(), is_shared);
  };
  Stamp rival;
  if (!settled(cell.write) && conflict(cell.write, stamp)) rival = cell.write;
  for (const Stamp other : cell.others) {
    if (conflict(other, stamp) && !settled(other)) rival = other;
  }
  if (is_shared && cell.write.kind() == Stamp::copying && ordering_.in_any_turn(cell.write))
    rival = cell.write;
  if (overwrites(stamp)) {
    cell = {stamp};
  } else {
    cell.others[ordering_.plainly_precedes(cell.others[0], stamp.thread(), is_shared) ? 0 : 1] =
        stamp;
  }
  return rival;
}

sim::Fault RaceDetector::fault_at(const Touch& touch, Severity severity, std::string_view rest,
                                  const char* fix) const {
  const unsigned number = touch.access.regions[touch.lane];
  const sim::Region& region = block_.memory.regions()[number];
  const std::int64_t index =
      element_at(region, touch.access.offsets[touch.lane], touch.access.size);
  const sim::Site site{{block_.index, unravel(touch.stamp.thread(), block_.launch.block)},
                       touch.access.line,
                       block_.grid};
  sim::Fault fault =
      block_.fault(severity, site,
                   fmt::format("{} {}[{}], {}", verb(touch.stamp), region.name, index, rest), fix);
  fault.region = number;
  fault.index = index;
  return fault;
}

void RaceDetector::report_race(const Touch& touch, Stamp earlier) {
  if (earlier.kind() == Stamp::copying) return report_unwaited(touch, earlier);
  const bool harmless =
      overwrites(earlier) && overwrites(touch.stamp) && !sim::has(touch.access.changed, touch.lane);
  const unsigned line = touch.access.line;
  const sim::FaultLog::Key key{harmless ? Code::same_value_writes : Code::race,
                               std::min(line, earlier.line()), std::max(line, earlier.line())};
  block_.faults.add(key, [&] {
    const sim::Site other = ordering_.site_of(earlier);
    const char* fix =
        "Put __syncthreads() between the two accesses, use an atomic, or give each thread its own "
        "element.";
    if (!ordering_.in_this_block(earlier))
      fix =
          "Blocks run in any order. Use an atomic, a second launch, or give each thread its own "
          "element.";
    if (other.grid != block_.grid)
      fix =
          "A child grid is ordered only after what the launching thread had seen, and after "
          "earlier launches into the same stream. Synchronise before the launch, or use "
          "cudaStreamTailLaunch.";
    if (harmless) fix = "Both write the same value here, so the order does not matter.";
    sim::Fault fault = fault_at(
        touch, harmless ? Severity::note : Severity::error,
        fmt::format("which {} {} at {}, with nothing to order them.", block_.describe(other),
                    verb(earlier), block_.program.place(other.line)),
        fix);
    fault.other = other;
    return fault;
  });
}

void RaceDetector::report_unset(const Touch& touch) {
  block_.faults.add(
      {Code::uninitialised, touch.access.line, touch.access.regions[touch.lane]}, [&] {
        return fault_at(
            touch, Severity::warning, "which no thread of its block has set.",
            "Shared memory starts with whatever was left in it: write it first, then synchronise.");
      });
}

void RaceDetector::report_unwaited(const Touch& touch, Stamp copy) {
  block_.faults.add({Code::unwaited_copy, touch.access.line, copy.line()}, [&] {
    const sim::Site other = ordering_.site_of(copy);
    sim::Fault fault =
        fault_at(touch, Severity::error,
                 fmt::format("which {} copies to at {}, before anyone has waited for that copy.",
                             block_.describe(other), block_.program.place(other.line)),
                 "Wait for its batch or barrier first; __syncthreads() does not wait for copies.");
    fault.other = other;
    return fault;
  });
}

bool RaceDetector::absorb(RaceDetector& other) {
  if (wrote_constant_ || other.wrote_constant_) return false;
  for (std::size_t i = 0; i < shadows_.size(); ++i) {
    if (block_.memory.regions()[i].space == sim::Space::global &&
        !shadows_[i].absorb(other.shadows_[i]))
      return false;
  }
  return true;
}

BufferUse RaceDetector::use_of(const Buffer& buffer) const {
  return shadows_[buffer.region].use(buffer.input.element.size);
}

void drop_explained_faults(std::vector<sim::Fault>& faults) {
  std::set<std::pair<unsigned, unsigned>> racing;
  for (const sim::Fault& fault : faults) {
    if (fault.finding.code != Code::race) continue;
    racing.insert({{fault.site.line, *fault.region}, {fault.other->line, *fault.region}});
  }
  std::erase_if(faults, [&](const sim::Fault& fault) {
    return fault.finding.code == Code::uninitialised &&
           racing.contains({fault.site.line, *fault.region});
  });
}

}  // namespace dim3viz
