#include "trace/races.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "sim/atomics.h"
#include "trace/history.h"

namespace dim3viz {
namespace {

using sim::Access;

bool overwrites(Stamp stamp) {
  return stamp.kind() >= Stamp::write && stamp.kind() <= Stamp::signal;
}

const char* verb(Stamp stamp) {
  if (stamp.kind() >= Stamp::strong_write) return "atomically changes";
  return stamp.writes() ? "writes" : "reads";
}

}  // namespace

RaceDetector::RaceDetector(sim::Block& block, const std::vector<Scrutiny>& scrutiny)
    : block_(block), ordering_(block) {
  for (unsigned region = 0; region < scrutiny.size(); ++region) {
    shadows_.emplace_back(room_for(region), shadow_bytes_);
    watched_.push_back(
        std::uint8_t{scrutiny[region].level == Scrutiny::exact &&
                     block.memory.regions()[region].role != sim::Region::reserved_shared});
  }
}

std::uint64_t RaceDetector::room_for(unsigned region) const {
  const sim::Region& described = block_.memory.regions()[region];
  const bool varies = described.role == sim::Region::dynamic_shared && block_.program.uses_runtime;
  return varies ? sim::largest_region : described.size;
}

void RaceDetector::entered(const sim::Block& block) {
  ordering_.start_turn();
  const auto paused = paused_.extract(block.serial);
  for (std::size_t i = 0; i < block.program.shared_regions.size(); ++i) {
    Shadow& shadow = shadows_[block.program.shared_regions[i]];
    if (paused) {
      shadow.release(0);
      shadow = std::move(paused.mapped()[i]);
    } else {
      shadow.clear();
    }
  }
}

void RaceDetector::signalled(const sim::Signal& signal) {
  if (signal.kind == sim::Signal::release) {
    if (signal.object < shadows_.size()) shadows_[signal.object].release(0);
    return;
  }
  ordering_.signal(signal);
  if (signal.kind == sim::Signal::end) check_visitors();
  if (signal.kind != sim::Signal::pause) return;
  std::vector<Shadow>& kept = paused_[block_.serial];
  for (const unsigned region : block_.program.shared_regions)
    kept.push_back(std::exchange(shadows_[region], {room_for(region), shadow_bytes_}));
}

/// A copy counts as its thread's write at the moment that it waits. Through a barrier it counts as
/// one made before that thread arrived.
void RaceDetector::landed(const Access& store, bool at_barrier) {
  for (const unsigned lane : sim::Lanes{store.lanes}) {
    if (!watches(store.regions[lane])) continue;
    const unsigned thread = store.warp * warp_size + lane;
    for (Cell& cell : shadows_[store.regions[lane]].at(store.offsets[lane], store.size)) {
      if (cell.write.kind() != Stamp::copying || cell.write.thread() != thread) continue;
      cell.write = {at_barrier ? cell.write.tick() : ordering_.now(), thread, Stamp::write,
                    store.line};
    }
  }
}

void RaceDetector::accessed(const Access& access) {
  if (access.space == sim::Space::constant) return;
  const bool communicates =
      ordering_.has_fences() && (access.order != Access::plain ||
                                 (access.kind == Access::store && ordering_.has_flags_in(access)));
  if (access.pattern != nullptr && !communicates && !watches(access.regions[0])) return;
  for (const unsigned lane : sim::Lanes{access.lanes}) {
    if (watches(access.regions[lane])) watch(access, lane);
    if (communicates) ordering_.communicate(access, lane);
  }
}

void RaceDetector::read_until_now(const Access& load) {
  for (const unsigned lane : sim::Lanes{load.lanes}) {
    if (watches(load.regions[lane])) watch(load, lane);
  }
}

void RaceDetector::accessed_peer(const Access& access, unsigned rank) {
  const auto peer = paused_.find(block_.cluster.first_serial + rank);
  if (peer == paused_.end()) return;  // The interpreter reports a block that is not there.
  const std::vector<unsigned>& regions = block_.program.shared_regions;
  for (const unsigned lane : sim::Lanes{access.lanes}) {
    const unsigned region = access.regions[lane];
    if (!watches(region)) continue;
    watch(access, lane, peer->second[std::ranges::find(regions, region) - regions.begin()]);
    visits_[peer->first][{block_.cluster.rank, access.warp}] = {
        {ordering_.now(), access.warp * warp_size + lane, Stamp::read, access.line}, region};
  }
}

/// A block's shared memory lasts until its last thread ends, so one of them must have waited.
void RaceDetector::check_visitors() {
  const auto visits = visits_.extract(block_.serial);
  if (!visits) return;
  for (const auto& entry : visits.mapped()) {
    const Visit& visit = entry.second;
    if (std::ranges::any_of(
            std::views::iota(0U, block_.launch.threads_per_block()),
            [&](unsigned thread) { return ordering_.precedes(visit.stamp, thread); }))
      continue;
    block_.faults.add({Code::race, visit.stamp.line(), std::uint64_t{3} << 32U}, [&] {
      sim::Fault fault = block_.fault(
          Severity::error, ordering_.site_of(visit.stamp),
          fmt::format(
              "uses {} in the block of rank {} of its cluster, which may have ended by then.",
              block_.memory.regions()[visit.region].name, block_.cluster.rank),
          "Call cluster.sync() before a block ends, so that its shared memory outlasts the others' "
          "accesses.");
      fault.region = visit.region;
      return fault;
    });
  }
}

/// `volatile` alone orders nothing. Without a fence it is the old way to rely on a warp's lockstep
/// in shared memory, which has been a race since Volta. In global memory it can still set a flag
/// that others poll, but not update data.
Stamp::Kind RaceDetector::kind_of(const Access& access, unsigned thread, Shadow& shadow,
                                  const Cell& cell) const {
  const bool loads = access.kind == Access::load;
  if (access.order == Access::plain)
    return loads ? Stamp::read : access.route >= Access::copy ? Stamp::copying : Stamp::write;
  if (access.order == Access::swap) return Stamp::swap;
  if (loads) return access.as_flag ? Stamp::poll : Stamp::volatile_read;
  if (access.order == Access::strong)
    return access.kind == Access::atomic && access.as_flag ? Stamp::heeded_atomic
                                                           : Stamp::strong_write;
  if (ordering_.has_fenced(thread)) return Stamp::signal;
  const bool is_data = access.space == sim::Space::shared ||
                       (!access.as_flag && was_read_by(shadow, cell, thread, ordering_));
  return is_data ? Stamp::write : Stamp::volatile_write;
}

void RaceDetector::watch(const Access& access, unsigned lane) {
  const unsigned region = access.regions[lane];
  if (region >= shadows_.size()) shadows_.resize(region + 1, {0, shadow_bytes_});
  Shadow& shadow = shadows_[region];
  if (shadow.size() == 0) shadow.release(room_for(region));
  watch(access, lane, shadow);
}

void RaceDetector::watch(const Access& access, unsigned lane, Shadow& shadow) {
  const unsigned thread = access.warp * warp_size + lane;
  const std::span cells = shadow.at(access.offsets[lane], access.size);
  const Stamp stamp(ordering_.now(), thread, kind_of(access, thread, shadow, cells.front()),
                    access.line, access.block_scope && access.space == sim::Space::global);
  if (stamp.kind() == Stamp::copying) copying_lines_.insert(access.line);
  if (const Stamp write = cells.front().write;
      access.route == Access::bulk_copy && access.kind == Access::load &&
      access.space == sim::Space::shared && write.kind() == Stamp::write &&
      !ordering_.is_fenced_for_async(write) && !copying_lines_.contains(write.line()) &&
      ordering_.in_this_block(write) && ordering_.precedes(write, thread))
    report_unfenced({access, lane, stamp}, write);
  Stamp rival;
  bool unset = access.space == sim::Space::shared && access.kind != Access::store;
  for (Cell& cell : cells) {
    unset = unset && !was_ever_written(shadow, cell);
    if (const Stamp found = add_access(shadow, cell, stamp, ordering_)) rival = found;
  }
  if (rival) report_race({access, lane, stamp}, rival);
  if (unset) report_unset({access, lane, stamp});
}

sim::Fault RaceDetector::fault_at(const Touch& touch, Severity severity, std::string_view rest,
                                  const char* fix) const {
  const unsigned number = touch.access.regions[touch.lane];
  const sim::Region& region = block_.memory.regions()[number];
  const std::int64_t index =
      element_at(region, touch.access.offsets[touch.lane], touch.access.size);
  const sim::Shape shape = shape_of(block_.memory, region, touch.access.size);
  const std::string element = element_name(
      region.name, shape, sim::element_at(shape.element_size, touch.access.offsets[touch.lane]));
  const sim::Site site{{block_.index, unravel(touch.stamp.thread(), block_.launch.block)},
                       touch.access.line,
                       block_.grid};
  sim::Fault fault =
      block_.fault(severity, site, fmt::format("{} {}, {}", verb(touch.stamp), element, rest), fix);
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
    if (ordering_.has_fences() && !block_.program.grid_workspace &&
        !(earlier.is_strong() && touch.stamp.is_strong()))
      fix = ordering_.in_this_block(earlier)
                ? "A fence does not wait for other threads: it orders only through a flag that "
                  "they have read. Put __syncthreads() between the two accesses."
                : "A fence does not wait for other blocks: it orders only through a flag that they "
                  "have read. Use __threadfence() with such a flag, or a second launch.";
    else if (touch.access.order == Access::is_volatile)
      fix =
          "volatile orders nothing, even within a warp. Put __syncthreads() or __syncwarp() "
          "between the two accesses, or use an atomic.";
    if (ordering_.in_this_cluster(earlier) && !ordering_.in_this_block(earlier))
      fix =
          "__syncthreads() waits only for its own block. Put cluster.sync() between the two "
          "accesses, or use an atomic.";
    if (earlier.is_strong() && touch.stamp.is_strong())
      fix =
          "An atomic of block scope, such as atomicAdd_block, is atomic only within its block. "
          "Use the plain form.";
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
  const Access& access = touch.access;
  if (access.kind == Access::atomic && !access.as_flag &&
      sim::only_overwrites(block_.program, access.line))
    return;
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

void RaceDetector::report_unfenced(const Touch& touch, Stamp write) {
  block_.faults.add({Code::missing_fence, touch.access.line, write.line()}, [&] {
    const sim::Site other = ordering_.site_of(write);
    sim::Fault fault =
        fault_at(touch, Severity::warning,
                 fmt::format("but asynchronously, and so may miss what {} writes there at {}.",
                             block_.describe(other), block_.program.place(other.line)),
                 "TMA and wgmma need fence.proxy.async after ordinary writes, before the threads "
                 "synchronise.");
    fault.other = other;
    return fault;
  });
}

void drop_explained_faults(std::vector<sim::Fault>& faults) {
  std::set<std::pair<unsigned, unsigned>> racing;
  for (const sim::Fault& fault : faults) {
    if (fault.finding.code != Code::race) continue;
    racing.insert(
        {{fault.site.line, *fault.region}, {fault.other.value_or(fault.site).line, *fault.region}});
  }
  std::erase_if(faults, [&](const sim::Fault& fault) {
    return fault.finding.code == Code::uninitialised && fault.region &&
           racing.contains({fault.site.line, *fault.region});
  });
}

}  // namespace dim3viz
