#include "runtime/hazards.h"

#include <fmt/format.h>

#include <ranges>

#include "runtime/context.h"

namespace dim3viz::runtime {
namespace {

struct Conflict {
  std::uint64_t byte = 0;
  bool later_writes = false, earlier_writes = false;
};

std::optional<Conflict> conflict_between(const Touched& later, const Touched& earlier) {
  constexpr struct {
    ByteSet Touched::*later, Touched::*earlier;
  } pairs[] = {{&Touched::read, &Touched::written},      {&Touched::read, &Touched::signalled},
               {&Touched::polled, &Touched::written},    {&Touched::written, &Touched::written},
               {&Touched::written, &Touched::signalled}, {&Touched::signalled, &Touched::written},
               {&Touched::written, &Touched::read},      {&Touched::written, &Touched::polled},
               {&Touched::signalled, &Touched::read}};
  const auto writes = [](ByteSet Touched::* set) {
    return set == &Touched::written || set == &Touched::signalled;
  };
  for (const auto& pair : pairs) {
    if (const auto byte = (later.*pair.later).first_in_common(earlier.*pair.earlier))
      return Conflict{*byte, writes(pair.later), writes(pair.earlier)};
  }
  return std::nullopt;
}

/// Whether whatever conflicts with `earlier` also does with `later`.
bool supersedes(const Touched& later, const Touched& earlier) {
  return std::ranges::all_of(
      std::array{&Touched::read, &Touched::written, &Touched::polled, &Touched::signalled},
      [&](auto set) {
        return (later.*set).covers(earlier.*set) || later.written.covers(earlier.*set);
      });
}

void report_resting(Log& log, const Site& site, const std::string& what,
                    const Allocation& allocation) {
  log.report({Severity::error,
              Code::out_of_bounds,
              fmt::format("At {}, {} uses {}, which its graph has freed or has not yet allocated.",
                          short_name(site.place), what, allocation.buffer.name),
              "Use it only after the node that allocates it, and before it is freed.",
              site.place.file,
              site.place.line,
              {related(allocation.resting->place, "where it is freed or allocated")}});
}

std::string where_it_runs(unsigned stream, bool in_graph) {
  return in_graph                       ? "in a graph"
         : stream == Hazards::no_stream ? "on the host"
         : stream == 0                  ? "in the default stream"
                                        : fmt::format("in stream {}", stream);
}

}  // namespace

void Hazards::compare(const Turn& turn, const Pending& later, const Allocation& allocation,
                      bool frees) {
  for (const auto& [lane, queue] : pending_[allocation.region]) {
    for (const Pending& earlier : queue | std::views::reverse) {
      if (lane == turn.lane || turn.after.has(lane, earlier.number)) break;
      const auto conflict = conflict_between(later.touched, earlier.touched);
      if (!conflict || (earlier.allocates && later.stream == no_stream)) continue;
      const recorded::Place& place = later.site.place;
      std::vector<Finding::Related> places = history_of(allocation);
      places.insert(places.begin(),
                    related(earlier.site.place, "the other access, by " + earlier.what));
      const bool are_nodes = later.in_graph && earlier.in_graph;
      context_.log.report(
          {Severity::error, Code::stream_race,
           fmt::format("At {}, {} {} {}, which {} of {} {} {}. Nothing makes one wait for "
                       "the other, so the result depends on timing.",
                       short_name(place), later.what, where_it_runs(later.stream, later.in_graph),
                       frees ? "frees " + allocation.buffer.name
                             : (conflict->later_writes ? "writes " : "reads ") +
                                   name_of_byte(allocation, conflict->byte),
                       earlier.what, name_of(earlier.site.place, place),
                       earlier.allocates          ? "allocates"
                       : conflict->earlier_writes ? "writes"
                                                  : "reads",
                       where_it_runs(earlier.stream, earlier.in_graph)),
           are_nodes ? "Make one node depend on the other."
                     : "Put both in one stream, or wait in between with cudaStreamSynchronize or "
                       "cudaStreamWaitEvent.",
           place.file, place.line, std::move(places)},
          short_name(earlier.site.place));
      context_.time.race(earlier.ticket, later.ticket, allocation.buffer.name);
      return;
    }
  }
}

void Hazards::add(const Turn& turn, const Site& site, const std::string& what,
                  const Footprint& footprint) {
  constexpr std::size_t most_looked_back = 8;
  for (const auto& [region, touched] : footprint) {
    const Allocation* allocation = context_.allocations.of_region(region);
    if (allocation != nullptr && allocation->resting)
      report_resting(context_.log, site, what, *allocation);
    if (allocation == nullptr || allocation->resting || !context_.settings.checks_races) continue;
    Pending work{turn.number, turn.stream, turn.in_graph, site, what, touched, false, turn.ticket};
    compare(turn, work, *allocation, false);
    // So that a loop which never waits leaves only its last round.
    std::vector<Pending>& queue = pending_[region][turn.lane];
    const auto recent =
        queue.end() - static_cast<std::ptrdiff_t>(std::min(queue.size(), most_looked_back));
    queue.erase(
        std::remove_if(recent, queue.end(),
                       [&](const Pending& old) { return supersedes(work.touched, old.touched); }),
        queue.end());
    queue.push_back(std::move(work));
    if (allocation->host_can_use()) guard(*allocation, queue.back().touched);
  }
}

void Hazards::add_allocation(const Turn& turn, const Site& site, const Allocation& allocation) {
  if (!context_.settings.checks_races) return;
  Pending work{turn.number, turn.stream, turn.in_graph, site, site.call, {}, true};
  work.touched.written.add({0, allocation.buffer.bytes});
  forget(allocation.region);
  pending_[allocation.region][turn.lane].push_back(std::move(work));
}

void Hazards::check_free(const Turn& turn, const Site& site, const Allocation& allocation) {
  Pending work{turn.number, turn.stream, turn.in_graph, site, site.call};
  work.touched.written.add({0, allocation.buffer.bytes});
  compare(turn, work, allocation, true);
}

void Hazards::settle(const Clock& work) {
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    auto& [region, lanes] = *entry;
    std::size_t settled = 0;
    for (auto& [lane, queue] : lanes)
      settled +=
          std::erase_if(queue, [&](const Pending& each) { return work.has(lane, each.number); });
    std::erase_if(lanes, [](const auto& lane) { return lane.second.empty(); });
    if (settled != 0 && guards_.contains(region)) {
      drop_guard(region);
      for (const auto& [lane, queue] : lanes) {
        for (const Pending& each : queue) guard(*context_.allocations.known(region), each.touched);
      }
    }
    entry = lanes.empty() ? pending_.erase(entry) : std::next(entry);
  }
}

void Hazards::forget(unsigned region) {
  pending_.erase(region);
  drop_guard(region);
}

void Hazards::guard(const Allocation& allocation, const Touched& touched) {
  // Each may split a mapping in three, and a process has room for only 65,530 of those.
  constexpr std::size_t most_guards = 8192;
  if (guards_.size() >= most_guards && !guards_.contains(allocation.region)) return;
  Guard& pages = guards_.try_emplace(allocation.region, allocation).first->second;
  pages.restrict(touched);
  if (exposures_ == 0) pages.apply();
}

void Hazards::drop_guard(unsigned region) {
  if (const auto entry = guards_.extract(region)) entry.mapped().lift();
}

void Hazards::expose() {
  if (exposures_++ != 0) return;
  for (const auto& [region, pages] : guards_) pages.lift();
}

void Hazards::protect() {
  if (--exposures_ != 0) return;
  for (const auto& [region, pages] : guards_) pages.apply();
}

void Hazards::report_host(const Allocation& allocation, std::uint64_t offset, const Pending& work,
                          bool device_writes, const recorded::Place& place) {
  std::vector<Finding::Related> places = history_of(allocation);
  places.insert(places.begin(), related(work.site.place, "the other access, by " + work.what));
  const bool is_new = context_.log.report(
      {Severity::error, Code::stream_race,
       fmt::format("At {}, the host {} {} while {} of {} may still be {} it. That call returns "
                   "before its work is done.",
                   short_name(place), device_writes ? "uses" : "writes",
                   name_of_byte(allocation, offset), work.what, name_of(work.site.place, place),
                   device_writes ? "writing" : "reading"),
       fmt::format("Wait for it first, with {}.",
                   work.stream == 0 ? "cudaDeviceSynchronize()" : "cudaStreamSynchronize"),
       place.file, place.line, std::move(places)});
  if (!is_new) return;
  context_.time.race_with_host(work.ticket, allocation.buffer.name);
  recorded::Event event = event_at(recorded::Event::host_access, {.place = place});
  (device_writes ? event.reads : event.writes)
      .push_back(context_.allocations.part(allocation, offset, offset + 1, 1));
  context_.log.add(event);
}

bool Hazards::host_touched(std::uint64_t address, const recorded::Place& place) {
  const Allocation* allocation = context_.allocations.find(address);
  if (allocation == nullptr || allocation->freed || !allocation->host_can_use()) return false;
  const std::uint64_t offset = address - allocation->address;
  if (offset >= round_up(allocation->buffer.bytes, Guard::page_size())) return false;
  const auto entry = guards_.find(allocation->region);
  // Another thread may have waited for the work in the meantime.
  if (entry == guards_.end()) return !allocation->registered;

  // The signal does not tell a read from a write, but only a write gets one on a readable page.
  const bool writes = entry->second.relax(address);
  for (const auto& [lane, queue] : pending_[allocation->region]) {
    for (const Pending& work : queue | std::views::reverse) {
      const bool device_writes =
          work.touched.written.has(offset) || work.touched.signalled.has(offset);
      if (!device_writes && !(writes && work.touched.read.has(offset))) continue;
      drop_guard(allocation->region);
      report_host(*allocation, offset, work, device_writes, place);
      return true;
    }
  }
  return true;
}

}  // namespace dim3viz::runtime
